#include "core/format.h"

#include <cmath>

#include "core/error.h"

namespace pixref {

std::string_view to_string(Format format) {
  constexpr std::array kNames = {"rgba8", "srgb8", "rgba16", "rgba16f", "rgba32f", "r32f"};
  return kNames.at(std::to_underlying(format));
}

Format parse_format(std::string_view name) {
  std::vector<std::string> known;
  for (const Format format : kColorFormats) {
    if (known.emplace_back(to_string(format)) == name) return format;
  }
  throw unknown_name("format", name, known);
}

double srgb_to_linear(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

double linear_to_srgb(double linear) {
  return linear <= 0.0031308 ? linear * 12.92 : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

}  // namespace pixref
