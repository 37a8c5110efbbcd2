// A baseline is one multi-part OpenEXR file, so that it is replaced whole and image viewers open
// it. docs/suites.md gives the layout. Every release must read every earlier version.

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfIntAttribute.h>
#include <ImfMultiPartInputFile.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfStdIO.h>
#include <ImfStringAttribute.h>

#include <map>

#include "core/error.h"
#include "core/text.h"
#include "io/atomic_file.h"
#include "parity/suite/baseline.h"

namespace pixref::parity {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kInputPrefix = "input:";
constexpr const char* kVersion = "pixref:version";
constexpr const char* kDigest = "pixref:digest";
constexpr std::array<std::pair<const char*, std::string Baseline::*>, 4> kFacts = {
    {{"pixref:device", &Baseline::device},
     {"pixref:format", &Baseline::format},
     {"pixref:profile", &Baseline::profile},
     {"pixref:size", &Baseline::size}}};

/// An r32f image is the channel `name`, and an rgba32f image is `name` followed by R, G, B and A.
void add_slices(Imf::FrameBuffer& buffer, const std::string& name, const Image& image) {
  const int stride = bytes_per_pixel(image.format());
  for (int c = 0; 4 * c < stride; ++c) {
    buffer.insert(stride == 4 ? name : name + "RGBA"[c],
                  Imf::Slice::Make(Imf::FLOAT, &image.bytes()[sizeof(float) * c], {0, 0},
                                   image.width(), image.height(), stride, image.row_bytes()));
  }
}

Imf::FrameBuffer slices_of(const Spread& spread) {
  Imf::FrameBuffer buffer;
  add_slices(buffer, "", spread.value);
  add_slices(buffer, "below.", spread.below);
  add_slices(buffer, "above.", spread.above);
  add_slices(buffer, "tips", spread.tips);
  return buffer;
}

Imf::FrameBuffer slices_of(const Inputs& inputs) {
  Imf::FrameBuffer buffer;
  add_slices(buffer, "", inputs.color);
  add_slices(buffer, "Z", inputs.depth);
  return buffer;
}

Imath::Box2i box_of(Size size) { return {{0, 0}, {size.width - 1, size.height - 1}}; }

std::string encode(const Baseline& baseline) {
  std::vector<Imf::Header> headers;
  std::vector<Imf::FrameBuffer> buffers;
  const auto add_part = [&](const std::string& name, Size size, const Imf::FrameBuffer& slices) {
    // The parts must agree on the display window.
    Imf::Header header(box_of(baseline.pictures.front().spread.value.size()), box_of(size));
    header.setName(name);
    header.setType(Imf::SCANLINEIMAGE);
    header.compression() = Imf::ZIP_COMPRESSION;
    for (auto slice = slices.begin(); slice != slices.end(); ++slice) {
      header.channels().insert(slice.name(), Imf::Channel(Imf::FLOAT));
    }
    headers.push_back(header);
    buffers.push_back(slices);
  };
  for (const StoredPicture& picture : baseline.pictures) {
    add_part(picture.key, picture.spread.value.size(), slices_of(picture.spread));
    headers.back().insert(kDigest, Imf::StringAttribute(picture.digest));
    if (picture.generated.color.empty()) continue;
    add_part(std::string(kInputPrefix) + picture.key, picture.generated.color.size(),
             slices_of(picture.generated));
  }
  headers.front().insert(kVersion, Imf::IntAttribute(kBaselineVersion));
  for (const auto& [name, member] : kFacts) {
    headers.front().insert(name, Imf::StringAttribute(baseline.*member));
  }

  Imf::StdOSStream stream;
  {
    Imf::MultiPartOutputFile file(stream, headers.data(), static_cast<int>(headers.size()));
    for (int i = 0; i < file.parts(); ++i) {
      Imf::OutputPart part(file, i);
      part.setFrameBuffer(buffers[i]);
      part.writePixels(headers[i].dataWindow().max.y + 1);
    }
  }
  return stream.str();
}

class Decoder {
 public:
  explicit Decoder(Imf::IStream& stream, size_t file_bytes)
      : file_(stream, 0, false), pixels_left_(file_bytes * kMostPixelsInAByte) {}

  Baseline decode(const fs::path& path) {
    const Imf::Header& first = file_.header(0);
    if (const int version = first.typedAttribute<Imf::IntAttribute>(kVersion).value();
        version > kBaselineVersion) {
      throw CannotJudge("the baseline {} is of version {}; use the newer pixref that wrote it",
                        path.string(), version);
    }
    Baseline baseline;
    for (const auto& [name, member] : kFacts) baseline.*member = text(first, name);
    for (int i = 0; i < file_.parts(); ++i) {
      const Imf::Header& header = file_.header(i);
      const Size size = size_of(header);
      const Image colors(size, Format::rgba32f);
      if (i > 0 && header.name() == std::string(kInputPrefix) + baseline.pictures.back().key) {
        Inputs& inputs = baseline.pictures.back().generated;
        inputs = {colors, Image(size, Format::r32f)};
        read(i, slices_of(inputs));
        continue;
      }
      baseline.pictures.push_back({header.name(),
                                   {colors, colors, colors, Image(size, Format::r32f)},
                                   {},
                                   text(header, kDigest)});
      read(i, slices_of(baseline.pictures.back().spread));
    }
    return baseline;
  }

 private:
  /// Deflate packs at most 1032 bytes into one, and a pixel has at least 20.
  static constexpr size_t kMostPixelsInAByte = 52;

  static std::string text(const Imf::Header& header, const char* name) {
    return header.typedAttribute<Imf::StringAttribute>(name).value();
  }

  Size size_of(const Imf::Header& header) {
    const auto& [min, max] = header.dataWindow();
    const Size size = checked_size(int64_t{max.x} + 1, int64_t{max.y} + 1);
    if (min != Imath::V2i(0, 0) || size.pixels() > pixels_left_) {
      throw InputError("a picture's size is wrong");
    }
    pixels_left_ -= size.pixels();
    return size;
  }

  void read(int index, const Imf::FrameBuffer& slices) {
    Imf::InputPart part(file_, index);
    // The library would fill a missing channel with zeros.
    for (auto slice = slices.begin(); slice != slices.end(); ++slice) {
      if (part.header().channels().findChannel(slice.name()) != nullptr) continue;
      throw InputError("it has no channel {}", slice.name());
    }
    part.setFrameBuffer(slices);
    part.readPixels(0, part.header().dataWindow().max.y);
  }

  Imf::MultiPartInputFile file_;
  size_t pixels_left_;
};

}  // namespace

std::optional<Baseline> read_baseline(const fs::path& path) {
  if (std::error_code error; !fs::exists(path, error) && !error) return std::nullopt;
  const std::string bytes = read_file(path);
  if (bytes.starts_with("version https://git-lfs")) {
    throw CannotJudge("the baseline {} is a Git LFS pointer; run 'git lfs pull'", path.string());
  }
  const auto damaged = [&](std::string_view reason) {
    return InputError("{} is damaged or is no baseline; restore it, or run with --update ({})",
                      path.string(), reason);
  };
  try {
    Imf::StdISStream stream;
    stream.str(bytes);
    return Decoder(stream, bytes.size()).decode(path);
  } catch (const Iex::BaseExc& error) {
    throw damaged(error.what());
  } catch (const InputError& error) {
    throw damaged(error.what());
  }
}

void write_baseline(const fs::path& path, const Baseline& baseline) {
  std::error_code ignored;  // The write gives the reason.
  fs::create_directories(path.parent_path(), ignored);
  io::write_file(path, encode(baseline));
}

}  // namespace pixref::parity
