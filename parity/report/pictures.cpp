#include "parity/report/pictures.h"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "core/base64.h"
#include "core/formatted.h"
#include "cpu/render.h"
#include "io/codecs/deflate.h"

namespace pixref::parity {
namespace {

/// The part of a picture that the report keeps.
struct Window {
  int left;
  int top;
  Size size;
};

bool has_bytes(Format format) { return format == Format::rgba8 || format == Format::srgb8; }

/// At most `most`, turned to suit the picture, and centred on (x, y) as far as it can be.
Window window_on(Size whole, Size most, int x, int y) {
  if (whole.pixels() <= most.pixels()) return {0, 0, whole};
  if (whole.height > whole.width) std::swap(most.width, most.height);
  const Size size = {std::min(whole.width, most.width), std::min(whole.height, most.height)};
  return {std::clamp(x - size.width / 2, 0, whole.width - size.width),
          std::clamp(y - size.height / 2, 0, whole.height - size.height), size};
}

/// The first byte of every pixel, then the second and so on, each less the one before it.
std::string packed(std::span<const uint8_t> bytes, size_t stride) {
  const size_t count = bytes.size() / stride;
  std::vector<uint8_t> planes(bytes.size());
  for (size_t plane = 0; plane < stride; ++plane) {
    uint8_t previous = 0;
    for (size_t i = 0; i < count; ++i) {
      const uint8_t byte = bytes[i * stride + plane];
      planes[plane * count + i] = byte - std::exchange(previous, byte);
    }
  }
  return formatted(R"({{stride: {}, data: "{}"}})", stride,
                   base64(io::deflate(planes, io::Framing::zlib)));
}

template <class Byte>
void copy_window(std::span<const Byte> whole, int width, size_t stride, const Window& window,
                 Byte* out) {
  const size_t row = window.size.width * stride;
  for (int y = 0; y < window.size.height; ++y) {
    const size_t first = static_cast<size_t>(window.top + y) * width + window.left;
    std::memcpy(out + y * row, &whole[first * stride], row);
  }
}

std::string layer(const Image& image, const Window& window, bool exact) {
  Image part(window.size, image.format());
  copy_window(image.bytes(), image.width(), bytes_per_pixel(image.format()), window,
              part.bytes().data());
  if (!has_bytes(part.format())) part = cpu::convert(part, exact ? Format::rgba32f : Format::rgba8);
  return packed({reinterpret_cast<const uint8_t*>(part.bytes().data()), part.bytes().size()},
                bytes_per_pixel(part.format()));
}

}  // namespace

std::string picture_script(const Result& result) {
  const auto& [input, expected, actual, envelope] = result.pictures.value();
  const Size whole = actual.size();
  // A pass needs only a glance, and there may be thousands.
  const bool exact = result.verdict != Verdict::pass;
  const Size most = !exact                       ? Size{640, 400}
                    : has_bytes(actual.format()) ? Size{4096, 2304}
                                                 : Size{1920, 1200};
  const std::optional<WorstPixel> worst =
      result.shown ? result.shown->judgement.worst : std::nullopt;
  const Window window = window_on(whole, most, worst ? worst->x : whole.width / 2,
                                  worst ? worst->y : whole.height / 2);

  std::vector<uint8_t> flags(window.size.pixels());
  copy_window(std::span(envelope.flags), whole.width, 1, window, flags.data());
  std::string layers = "flags: " + packed(flags, 1);
  const auto add = [&](std::string_view name, const Image& image) {
    if (image.size() == whole) layers += formatted(",\n{}: {}", name, layer(image, window, exact));
  };
  add("input", input);
  add("expected", expected);
  add("actual", actual);
  if (exact && envelope.lo != expected) add("lo", envelope.lo);
  if (exact && envelope.hi != expected) add("hi", envelope.hi);
  return formatted(
      "document.currentScript.pictures = {{left: {}, top: {}, width: {}, height: {}, "
      "cropped: {}, bounded: {}, worst: {},\nlayers: {{{}}}}};\n",
      window.left, window.top, window.size.width, window.size.height, window.size != whole, exact,
      worst ? formatted("{{x: {}, y: {}}}", worst->x - window.left, worst->y - window.top) : "null",
      layers);
}

}  // namespace pixref::parity
