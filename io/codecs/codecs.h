#pragma once

#include <functional>
#include <string_view>

#include "core/image.h"

// One file type each, for io/image_file.cpp. A decoder gives the whole picture or throws an
// InputError that holds the reason alone, and checks the size before it allocates.
namespace pixref::io {

class AtomicFile;

inline constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1A\n";
inline constexpr std::string_view kExrSignature = "\x76\x2F\x31\x01";

enum class Content { color, depth };

Image decode_png(std::string_view file);
Image decode_jpeg(std::string_view file);
Image decode_bmp(std::string_view file);
Image decode_radiance(std::string_view file);
/// TGA has no signature, so this judges by the header's fields.
bool resembles_tga(std::string_view file);
Image decode_tga(std::string_view file);
/// For depth, r32f if the file has a Z channel.
Image decode_exr(std::string_view file, Content content);

/// Turns and mirrors `image` as the orientation in `exif`, a TIFF structure, says.
Image upright(Image image, std::string_view exif);

/// Of an integer format. The file is handed to `sink` piece by piece.
void write_png(const Image& image, const std::function<void(std::string_view)>& sink);
/// Of a float format.
void write_exr(const Image& image, AtomicFile& file);

}  // namespace pixref::io
