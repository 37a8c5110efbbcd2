#include "parity/metrics/diff.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/error.h"
#include "io/image_file.h"
#include "parity/metrics/metrics.h"

namespace pixref::parity {
namespace {

namespace fs = std::filesystem;

/// The comparison in the form that reports and the diagnosis take.
Pictures pictures_of(const ImagePair& pair, float allowance) {
  const Size size = pair.expected->size();
  const Format format =
      pair.expected->format() == pair.actual->format() ? pair.actual->format() : Format::rgba32f;
  Pictures pictures{
      .expected = Image(size, format),
      .actual = Image(size, format),
      .envelope = {Image(size, format), Image(size, format), std::vector<uint8_t>(size.pixels())}};
  const float reach = is_float(format)           ? allowance / 255
                      : format == Format::rgba16 ? std::floor(allowance * 257) / 65535
                                                 : std::floor(allowance) / 255;
  tbb::parallel_for(0, size.height, [&](int y) {
    for (int x = 0; x < size.width; ++x) {
      const Rgba expected = pair.expected->at(x, y);
      const Rgba actual = pair.actual->at(x, y);
      Rgba lo = expected;
      Rgba hi = expected;
      bool ignored = pair.mask != nullptr && hides(pair.mask->at(x, y));
      for (int c = 0; c < 4; ++c) {
        lo[c] -= reach;
        hi[c] += reach;
        // An envelope cannot say that NaN or infinity is what is wanted.
        ignored |= std::isnan(expected[c]) ? std::isnan(actual[c])
                                           : std::isinf(expected[c]) && expected[c] == actual[c];
      }
      pictures.expected.set(x, y, expected);
      pictures.actual.set(x, y, actual);
      pictures.envelope.lo.set(x, y, lo);
      pictures.envelope.hi.set(x, y, hi);
      if (ignored) pictures.envelope.flags[size_t{1} * y * size.width + x] = Envelope::kUnbounded;
    }
  });
  return pictures;
}

}  // namespace

Result diff_images(const Image& expected, const Image& actual, const DiffOptions& options) {
  if (expected.size() != actual.size()) {
    return {.verdict = Verdict::mismatch,
            .message = formatted("the picture is {}, but {} was expected", to_string(actual.size()),
                                 to_string(expected.size()))};
  }
  const ImagePair pair{&expected, &actual, options.mask.empty() ? nullptr : &options.mask};
  const auto [found, rmse] = difference(pair, options.allowance);
  Result result{.trials = 1,
                .total = found,
                .shown = Trial{"the picture", actual.size(), actual.format(), "", found},
                .scores = Scores{rmse}};
  const bool detailed = expected.size().pixels() <= options.detail_limit;
  if (detailed) result.scores->perception = perception(pair);
  if (options.pictures) result.pictures = pictures_of(pair, options.allowance);

  const int64_t compared = found.pixels - found.unbounded;
  const int64_t budget = std::max(
      options.budget,
      static_cast<int64_t>(options.budget_share * static_cast<double>(compared) * (1 + 1e-12)));
  if (compared == 0) {
    result.verdict = Verdict::inconclusive;
    result.message = "the mask hides every pixel; only those to be ignored should be white";
  } else if (found.outside > budget) {
    result.verdict = Verdict::mismatch;
    if (!detailed)
      result.notes.emplace_back("for so large a picture, --details adds SSIM, FLIP and a cause");
  } else if (found.outside > 0) {
    result.notes.push_back(
        formatted("pixels that differ: {}, of a budget of {}", found.outside, budget));
  }
  if (expected.format() != actual.format()) {
    result.notes.push_back(formatted("the formats differ: {} and {}", to_string(expected.format()),
                                     to_string(actual.format())));
  }
  return result;
}

Result diff_files(const fs::path& expected, const fs::path& actual, const DiffOptions& options) {
  Image first;
  Image second;
  tbb::parallel_invoke([&] { first = io::read_image(expected); },
                       [&] { second = io::read_image(actual); });
  Result result = diff_images(first, second, options);
  result.name = formatted("{} against {}", actual.string(), expected.string());
  if (result.shown) result.shown->input = actual.string();
  return result;
}

std::vector<fs::path> images_under(const fs::path& first, const fs::path& second) {
  std::set<fs::path> names;
  try {
    for (const fs::path& folder : {first, second}) {
      for (const auto& entry : fs::recursive_directory_iterator(
               folder, fs::directory_options::follow_directory_symlink)) {
        if (io::has_image_extension(entry.path()) && !entry.is_directory()) {
          names.insert(entry.path().lexically_relative(folder));
        }
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError("cannot list {}: {}", error.path1().string(), error.code().message());
  }
  return {names.begin(), names.end()};
}

}  // namespace pixref::parity
