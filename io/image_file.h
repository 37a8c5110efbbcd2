#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/image.h"

// Values go in and out as stored: no gamma, ICC profile or premultiplication is applied. Every
// function throws InputError, with the file's name and the reason.
namespace pixref::io {

/// A PNG, JPEG, TGA, BMP, Radiance HDR or OpenEXR file, upright, in the format that holds it
/// exactly: rgba8, rgba16, rgba16f or rgba32f. Grey goes to R, G and B; a missing alpha is 1.
Image read_image(const std::filesystem::path& path);
/// The same from memory. `name` is for messages.
Image decode_image(std::string_view bytes, std::string_view name);
/// An r32f image: an EXR's Z channel if it has one, or else the first channel. Integers become
/// 0..1.
Image read_depth(const std::filesystem::path& path);
/// Whether the extension, in any case, is that of a type which read_image knows.
bool has_image_extension(const std::filesystem::path& path);

/// The format nearest to `format` that write_image stores at `path` as it is: a .png holds rgba8,
/// srgb8 (its bytes) and rgba16, and an .exr holds the float formats, bit for bit. Any other
/// extension throws, so call this before the work whose result is to be written.
Format storable_format(const std::filesystem::path& path, Format format);
/// Replaces the file atomically. An image not in its storable_format is converted, but more slowly
/// than cpu::convert does it.
void write_image(const std::filesystem::path& path, const Image& image);
/// The bytes that write_image would put in a .png file.
std::string encode_png(const Image& image);

}  // namespace pixref::io
