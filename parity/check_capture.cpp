#include "core/error.h"
#include "io/image_file.h"
#include "parity/check.h"
#include "parity/scorecard.h"

namespace pixref::parity {
namespace {

/// A capture cannot be drawn again, so each thing that its shader may have done is tried in turn.
struct Assumption {
  Against against;
  cpu::Tolerance tolerance;
};

Image read_capture(const std::string& file, std::optional<Format> format) {
  Image capture = io::read_image(file);
  if (format == Format::srgb8 && capture.format() == Format::rgba8) capture.reinterpret(*format);
  // An engine may save a target in a file that holds more.
  return format && format != capture.format() ? cpu::convert(capture, *format) : std::move(capture);
}

}  // namespace

Result check_picture(Image actual, const Inputs& inputs, const Against& against,
                     const CheckOptions& options) {
  const std::string name =
      options.inputs.names.empty() ? "the input" : options.inputs.names.front();
  const bool clamp = !options.format || !is_float(*options.format);
  if (clamp) clamp_to_unit(actual);
  const auto expect = [&](const Against& which) {
    return Expectation(which, inputs, actual.format(), options.intermediate);
  };
  if (const Size size = expect(against).pass().size; size != actual.size()) {
    throw InputError("the picture to judge is {}, but {} of {} is {}", to_string(actual.size()),
                     against.name(), name, to_string(size));
  }

  Assumption assumed = {against, options.tolerance()};
  assumed.tolerance.user_draws = expect(against).draws();
  assumed.tolerance.clamp = clamp;
  Envelope envelope = expect(against).envelope(assumed.tolerance);
  const auto fits = [&](const Envelope& bounds, Channels channels) {
    return judge(actual, bounds, channels).matches();
  };
  if (!fits(envelope, Channels::color)) {
    assumed.tolerance.leans_on_filtering = true;
    envelope = expect(against).envelope(assumed.tolerance);
  }
  for (const Against& other : against.alpha_choices()) {
    if (fits(envelope, Channels::alpha)) break;
    Envelope bounds = expect(other).envelope(assumed.tolerance);
    if (!fits(bounds, Channels::alpha)) continue;
    assumed.against = other;
    envelope = std::move(bounds);
  }

  Scorecard scorecard(options.profile);
  const bool matches = scorecard.add(name, {}, actual, envelope);
  Result result = scorecard.result();
  result.name = against.title();
  Image expected = expect(assumed.against).picture();
  if (clamp) clamp_to_unit(expected);
  if (!matches) {
    result.cause =
        diagnose(with_reference({expected, actual, envelope, clamp, &inputs}, assumed.against,
                                assumed.tolerance, options.intermediate));
  } else {
    if (against.alpha_choices().size() > 1) {
      result.notes.push_back("follows alpha=" + assumed.against.setting("alpha"));
    }
    if (assumed.tolerance.leans_on_filtering) {
      result.notes.emplace_back("it matches only with the allowance for bilinear filtering");
    }
  }
  if (options.pictures) {
    result.pictures = {inputs.color, std::move(expected), std::move(actual), std::move(envelope)};
  }
  return result;
}

Result check_capture(const std::string& file, const Against& against, const CheckOptions& options) {
  if (options.inputs.names.size() != 1) {
    throw InputError("--image needs one --input: the picture that {} was made from", file);
  }
  const std::string name = options.inputs.resolve(Range::hdr).front();
  Image actual = read_capture(file, options.format);
  InputChoice choice = options.inputs;
  choice.size = choice.size.value_or(actual.size());
  Inputs inputs = load_input(name, choice);
  // The engine filtered a file as it is stored, so its format must stay.
  if (is_generated(name) || actual.format() == Format::srgb8) {
    inputs = adapted(std::move(inputs), name, actual.format());
  }
  Result result = check_picture(std::move(actual), inputs, against, options);
  result.name = formatted("{} against {}", file, result.name);
  result.reproduce = options.command(against, name);
  return result;
}

}  // namespace pixref::parity
