#include "parity/metrics/diff.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <set>

#include "core/error.h"
#include "cpu/render.h"
#include "io/image_file.h"
#include "parity/diagnosis/diagnosis.h"
#include "parity/metrics/metrics.h"

namespace pixref::parity {
namespace {

namespace fs = std::filesystem;

/// The stored values in `format`, which is the picture's own or rgba32f.
Image stored_as(Image image, Format format) {
  if (image.format() == Format::srgb8) image.reinterpret(Format::rgba8);
  return format == Format::rgba32f ? cpu::convert(image, format) : std::move(image);
}

/// Moves each sample by `steps` 8-bit steps, or as near as the format goes without passing them.
Image shifted(Image image, float steps) {
  if (steps == 0) return image;
  const auto shift = [&]<class Sample>(Sample one) {
    const int codes = static_cast<int>(steps * (one / 255.0F));
    for (int y = 0; y < image.height(); ++y) {
      for (Sample& sample : image.row<Sample>(y)) {
        if constexpr (std::floating_point<Sample>) {
          sample += steps / 255;
        } else {
          sample = std::clamp<int>(sample + codes, 0, one);
        }
      }
    }
  };
  if (image.format() == Format::rgba8) shift(uint8_t{255});
  if (image.format() == Format::rgba16) shift(uint16_t{65535});
  if (image.format() == Format::rgba32f) shift(1.0F);
  return image;
}

/// An envelope cannot ask for NaN or infinity, so a pixel that rightly has one is left unbounded.
bool agree_beyond_numbers(Rgba expected, Rgba actual) {
  for (int c = 0; c < 4; ++c) {
    if (std::isnan(expected[c]) && std::isnan(actual[c])) return true;
    if (std::isinf(expected[c]) && expected[c] == actual[c]) return true;
  }
  return false;
}

/// The comparison in the form that reports and the diagnosis take.
Pictures pictures_of(const ImagePair& pair, float allowance) {
  const Format own = pair.actual->format();
  const Format format = own == pair.expected->format() && !is_float(own) ? own : Format::rgba32f;
  Pictures pictures{.expected = stored_as(*pair.expected, format),
                    .actual = stored_as(*pair.actual, format)};
  const Size size = pair.actual->size();
  pictures.envelope = {shifted(pictures.expected, -allowance),
                       shifted(pictures.expected, allowance), std::vector<uint8_t>(size.pixels())};
  uint8_t* flag = pictures.envelope.flags.data();
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x, ++flag) {
      if ((pair.mask != nullptr && hides(pair.mask->at(x, y))) ||
          (is_float(format) && agree_beyond_numbers(pictures.expected.row<Rgba>(y)[x],
                                                    pictures.actual.row<Rgba>(y)[x]))) {
        *flag = Envelope::kUnbounded;
      }
    }
  }
  return pictures;
}

Cause cause_of(const Pictures& pictures) {
  return diagnose({pictures.expected, pictures.actual, pictures.envelope});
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
    if (detailed) {
      result.cause = cause_of(pictures_of(pair, options.allowance));
    } else {
      result.notes.emplace_back("for so large a picture, --details adds SSIM, FLIP and a cause");
    }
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
