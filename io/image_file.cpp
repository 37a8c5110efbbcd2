#include "io/image_file.h"

#include <algorithm>
#include <array>
#include <new>

#include "core/error.h"
#include "core/text.h"
#include "io/atomic_file.h"
#include "io/codecs/codecs.h"

namespace pixref::io {
namespace {

namespace fs = std::filesystem;

std::string extension_of(const fs::path& path) { return lowercase(path.extension().string()); }

/// The content decides, since files are often misnamed.
Image decode_by_signature(std::string_view file, Content content) {
  if (file.starts_with(kPngSignature)) return decode_png(file);
  if (file.starts_with(kExrSignature)) return decode_exr(file, content);
  if (file.starts_with("\xFF\xD8")) return decode_jpeg(file);
  if (file.starts_with("BM")) return decode_bmp(file);
  if (file.starts_with("#?")) return decode_radiance(file);
  if (resembles_tga(file)) return decode_tga(file);

  if (file.empty()) throw InputError("the file is empty");
  if (file.starts_with("version https://git-lfs")) {
    throw InputError("it is a Git LFS pointer; fetch the picture with 'git lfs pull'");
  }
  if (file.starts_with(kPngSignature.substr(0, 4))) {
    throw InputError("its PNG signature is damaged, as happens when line endings are converted");
  }
  throw InputError("it is not a PNG, JPEG, TGA, BMP, HDR or EXR image");
}

Image decode(std::string_view file, std::string_view name, Content content) {
  try {
    return decode_by_signature(file, content);
  } catch (const InputError& error) {
    throw InputError("cannot read {}: {}", name, error.what());
  } catch (const std::bad_alloc&) {
    throw InputError("cannot read {}: there is not enough memory for its pixels", name);
  }
}

template <class Sample>
Image first_channel(const Image& image, float one) {
  Image depth(image.size(), Format::r32f);
  for (int y = 0; y < image.height(); ++y) {
    std::ranges::transform(image.row<std::array<Sample, 4>>(y), depth.row<float>(y).begin(),
                           [=](const auto& pixel) { return static_cast<float>(pixel[0]) / one; });
  }
  return depth;
}

Image converted(const Image& image, Format format) {
  Image result(image.size(), format);
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) result.set(x, y, image.at(x, y));
  }
  return result;
}

}  // namespace

Image read_image(const fs::path& path) { return decode_image(read_file(path), path.string()); }

Image decode_image(std::string_view bytes, std::string_view name) {
  return decode(bytes, name, Content::color);
}

Image read_depth(const fs::path& path) {
  Image image = decode(read_file(path), path.string(), Content::depth);
  switch (image.format()) {
    case Format::rgba8:
    case Format::srgb8:
      return first_channel<uint8_t>(image, 255);
    case Format::rgba16:
      return first_channel<uint16_t>(image, 65535);
    case Format::rgba16f:
      return first_channel<_Float16>(image, 1);
    case Format::rgba32f:
      return first_channel<float>(image, 1);
    case Format::r32f:
      break;
  }
  return image;
}

bool has_image_extension(const fs::path& path) {
  constexpr std::array kExtensions = {".png", ".jpg", ".jpeg", ".tga", ".bmp", ".hdr", ".exr"};
  return std::ranges::count(kExtensions, extension_of(path)) > 0;
}

Format storable_format(const fs::path& path, Format format) {
  const std::string extension = extension_of(path);
  if (extension == ".png") return is_float(format) ? Format::rgba16 : format;
  if (extension == ".exr") return is_float(format) ? format : Format::rgba32f;
  throw InputError("cannot write {}: the name must end in .png or .exr", path.string());
}

void write_image(const fs::path& path, const Image& image) {
  const Format format = storable_format(path, image.format());
  if (image.empty()) throw InputError("cannot write {}: the image is empty", path.string());
  if (format != image.format()) return write_image(path, converted(image, format));
  AtomicFile file(path);
  if (is_float(format)) {
    write_exr(image, file);
  } else {
    write_png(image, [&](std::string_view bytes) { file.write(bytes); });
  }
  file.commit();
}

std::string encode_png(const Image& image) {
  if (image.empty()) throw InputError("cannot encode an empty image");
  if (is_float(image.format())) return encode_png(converted(image, Format::rgba16));
  std::string file;
  write_png(image, [&](std::string_view bytes) { file += bytes; });
  return file;
}

}  // namespace pixref::io
