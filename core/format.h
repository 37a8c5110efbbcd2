#pragma once

#include <array>
#include <string_view>

namespace pixref {

/// How pixels are stored. Alpha is straight. `srgb8` holds sRGB-encoded colour, which is decoded
/// when read. `r32f` is for depth, and reads as an opaque grey.
enum class Format { rgba8, srgb8, rgba16, rgba16f, rgba32f, r32f };

inline constexpr std::array kColorFormats = {Format::rgba8, Format::srgb8, Format::rgba16,
                                             Format::rgba16f, Format::rgba32f};

constexpr int bytes_per_pixel(Format format) {
  if (format == Format::rgba32f) return 16;
  return format == Format::rgba16 || format == Format::rgba16f ? 8 : 4;
}

constexpr bool is_float(Format format) {
  return format == Format::rgba16f || format == Format::rgba32f || format == Format::r32f;
}

std::string_view to_string(Format format);
/// One of kColorFormats, by name. Throws InputError.
Format parse_format(std::string_view name);

/// The transfer functions of IEC 61966-2-1.
double srgb_to_linear(double encoded);
double linear_to_srgb(double linear);

}  // namespace pixref
