#include "parity/suite/baseline.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "io/codecs/deflate.h"
#include "parity/compare/spread_check.h"

namespace pixref::parity {
namespace {

template <class Change>
void change_values(Image& image, Change change) {
  for (int y = 0; y < image.height(); ++y) {
    for (float& value : image.row<float>(y)) value = change(value);
  }
}

/// Drops the bits that are worth under 1/100 of an 8-bit step, so that the file compresses.
void coarsen(Spread& spread) {
  const auto rounded = [](double value) { return std::round(value * 0x1p14) * 0x1p-14; };
  const auto three_bits = [&](float margin) {
    int exponent = 0;
    const double fraction = std::frexp(rounded(margin), &exponent);
    return std::ldexp(std::ceil(8 * fraction), exponent - 3);
  };
  change_values(spread.value, rounded);
  change_values(spread.below, three_bits);
  change_values(spread.above, three_bits);
}

std::string digest_of(const Inputs& inputs) {
  const auto checksum = [](const Image& image) {
    return io::crc32({reinterpret_cast<const char*>(image.bytes().data()), image.bytes().size()});
  };
  return formatted("{:08x}{:08x}", checksum(inputs.color), checksum(inputs.depth));
}

class BaselineCheck {
 public:
  BaselineCheck(const Rendition& shader, const std::string& device, const BaselinePlace& place,
                const CheckOptions& options)
      : shader_(shader),
        place_(place),
        options_(options),
        range_(is_float(shader.options.format) ? Range::hdr : Range::unit),
        names_(options.inputs.resolve(range_)),
        wanted_{device, std::string(to_string(shader.options.format)),
                std::string(options.profile.name),
                options.inputs.size ? to_string(*options.inputs.size) : ""} {}

  Baseline record() const {
    Baseline baseline = wanted_;
    for (size_t i = 0; i < names_.size(); ++i) {
      StoredPicture& picture = baseline.pictures.emplace_back(StoredPicture{place_.keys[i]});
      if (keeps_input(i)) {
        picture.generated = load_input(names_[i], options_.inputs, range_);
        for (Image* image : {&picture.generated.color, &picture.generated.depth}) {
          change_values(*image, [](float value) { return static_cast<_Float16>(value); });
        }
      }
      const Inputs inputs = inputs_for(picture, i);
      if (!keeps_input(i)) picture.digest = digest_of(inputs);
      picture.spread = shader_.perturbed(inputs, options_.profile);
      coarsen(picture.spread);
    }
    return baseline;
  }

  Result judge(const std::optional<Baseline>& baseline) const {
    if (!baseline) return out_of_date("is missing");
    for (const auto member : {&Baseline::format, &Baseline::profile, &Baseline::size}) {
      const std::string& made = (*baseline).*member;
      if (made == wanted_.*member) continue;
      return out_of_date("was made with " + (made.empty() ? "the default sizes" : made));
    }
    SpreadCheck check(options_);
    for (size_t i = 0; i < names_.size(); ++i) {
      const auto picture =
          std::ranges::find(baseline->pictures, place_.keys[i], &StoredPicture::key);
      if (picture == baseline->pictures.end()) return out_of_date("lacks the input " + names_[i]);
      const Inputs inputs = inputs_for(*picture, i);
      if (check.add({names_[i], "", inputs, shader_}, picture->spread)) continue;

      Result result = check.result();
      if (!picture->digest.empty() && picture->digest != digest_of(inputs)) {
        result.notes.push_back(names_[i] + " has changed since the baseline was made");
      }
      if (baseline->device != wanted_.device) {
        result.notes.push_back("the baseline was made on another device, " + baseline->device);
      }
      result.notes.emplace_back("if the change is meant, run with --update");
      return result;
    }
    return check.result();
  }

 private:
  bool keeps_input(size_t i) const {
    return is_generated(names_[i]) && options_.inputs.depth.empty();
  }

  Inputs inputs_for(const StoredPicture& picture, size_t i) const {
    const bool stored = keeps_input(i) && !picture.generated.color.empty();
    return adapted(stored ? picture.generated : load_input(names_[i], options_.inputs, range_),
                   names_[i], shader_.options.format);
  }

  Result out_of_date(const std::string& how) const {
    return {.verdict = Verdict::mismatch,
            .message =
                formatted("the baseline {} {}; write it with --update", place_.file.string(), how)};
  }

  const Rendition& shader_;
  const BaselinePlace& place_;
  const CheckOptions& options_;
  Range range_;
  std::vector<std::string> names_;
  Baseline wanted_;  ///< With no pictures.
};

}  // namespace

Result check_baseline(const Rendition& shader, const std::string& device,
                      const BaselinePlace& place, const CheckOptions& options, bool update) {
  const BaselineCheck check(shader, device, place, options);
  std::optional<Baseline> stored;
  try {
    stored = read_baseline(place.file);
  } catch (const InputError&) {
    if (!update) throw;
  }
  Result before = check.judge(stored);
  if (!update || before.verdict != Verdict::mismatch) return before;

  const std::optional<Baseline> fresh = check.record();
  Result result = check.judge(fresh);
  if (result.verdict == Verdict::mismatch) {
    throw CannotJudge("{} draws another picture each time, so it can have no baseline",
                      shader.shader.name());
  }
  write_baseline(place.file, *fresh);
  result.notes.push_back((stored ? "updated " : "wrote ") + place.file.string());
  if (before.cause) result.notes.push_back("what changed: " + before.cause->text);
  return result;
}

}  // namespace pixref::parity
