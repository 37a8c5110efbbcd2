// Reads the first part of an OpenEXR file. Its data window is the image.

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <functional>
#include <string>
#include <vector>

#include "core/text.h"
#include "io/codecs/byte_reader.h"
#include "io/codecs/codecs.h"

namespace pixref::io {
namespace {

class MemoryStream : public Imf::IStream {
 public:
  explicit MemoryStream(std::string_view bytes) : Imf::IStream(""), bytes_(bytes) {}

  bool read(char* out, int count) override {
    if (count < 0 || position_ > bytes_.size() || bytes_.size() - position_ < size_t(count)) {
      throw truncated();
    }
    position_ += bytes_.copy(out, count, position_);
    return position_ < bytes_.size();
  }
  uint64_t tellg() override { return position_; }
  void seekg(uint64_t position) override { position_ = position; }

 private:
  std::string_view bytes_;
  uint64_t position_ = 0;
};

/// What to read: a channel's name for each of the image's, or "" for none.
struct Selection {
  std::array<std::string, 4> names;
  bool grey = false;  ///< The first channel stands for three.
};

bool contains(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

/// The library would fill a missing channel with zeros, and so read most other files as black.
Selection select_color(const std::vector<std::string>& names) {
  const auto in_layer = [&](const std::string& layer, const char* letter) -> std::string {
    if (contains(names, layer + letter)) return layer + letter;
    return contains(names, layer + lowercase(letter)) ? layer + lowercase(letter) : "";
  };
  const auto rgba = [&](const std::string& layer) {
    return Selection{
        {in_layer(layer, "R"), in_layer(layer, "G"), in_layer(layer, "B"), in_layer(layer, "A")}};
  };
  const auto colors = [](const Selection& selection) {
    return 3 - std::count(selection.names.begin(), selection.names.begin() + 3, "");
  };

  const std::string alpha = in_layer("", "A");
  if (names.size() == 1) return {{names[0]}, true};
  if (colors(rgba("")) >= 2) return rgba("");
  if (contains(names, "Y")) return {{"Y", "", "", alpha}, true};
  if (colors(rgba("")) == 1) return rgba("");

  std::vector<std::string> layers;
  for (const std::string& name : names) {
    const std::string layer = name.substr(0, name.rfind('.') + 1);
    if (colors(rgba(layer)) == 3 && !contains(layers, layer)) layers.push_back(layer);
  }
  // Blender's name for the finished picture among its render passes.
  const auto combined = [](const std::string& layer) { return layer.ends_with("Combined."); };
  if (std::ranges::any_of(layers, combined)) std::erase_if(layers, std::not_fn(combined));
  if (layers.size() == 1) return rgba(layers[0]);
  throw InputError("it has no single set of R, G and B channels (it has {}); save one layer alone",
                   join(names, ", "));
}

/// Z, or the Z of the only layer that has one.
std::string select_depth(std::vector<std::string> names) {
  if (contains(names, "Z")) return "Z";
  const bool has_color = contains(names, "R");
  std::erase_if(names, [](const std::string& name) { return !name.ends_with(".Z"); });
  const auto is_depth = [](const std::string& name) { return lowercase(name).contains("depth"); };
  if (has_color || names.size() > 1) std::erase_if(names, std::not_fn(is_depth));
  return names.size() == 1 ? names[0] : "";
}

/// The library's own thread pool is global, so each thread opens the file for a band of its own.
void read_channels(std::string_view file, const Selection& selection, const Imath::Box2i& window,
                   Image& image) {
  const bool half = image.format() == Format::rgba16f;
  const int channels = image.format() == Format::r32f ? 1 : 4;
  const size_t pixel_bytes = bytes_per_pixel(image.format());
  Imf::FrameBuffer buffer;
  for (int c = 0; c < channels; ++c) {
    const std::string& name = selection.names[c];
    buffer.insert(
        name.empty() ? formatted("absent channel {}", c) : name,
        Imf::Slice::Make(half ? Imf::HALF : Imf::FLOAT, &image.bytes()[c * pixel_bytes / channels],
                         window, pixel_bytes, image.row_bytes(), 1, 1, c == 3 ? 1 : 0));
  }

  constexpr int kTallestChunk = 256;
  const int groups = (image.height() + kTallestChunk - 1) / kTallestChunk;
  const int bands = std::min(groups, tbb::this_task_arena::max_concurrency());
  tbb::parallel_for(0, bands, [&](int band) {
    const int first = groups * band / bands * kTallestChunk;
    const int end = std::min(groups * (band + 1) / bands * kTallestChunk, image.height());
    MemoryStream stream(file);
    Imf::MultiPartInputFile parts(stream, 0);
    Imf::InputPart part(parts, 0);
    part.setFrameBuffer(buffer);
    part.readPixels(window.min.y + first, window.min.y + (end - 1));
  });
}

template <class Sample>
void spread_grey(Image& image) {
  for (int y = 0; y < image.height(); ++y) {
    for (auto& pixel : image.row<std::array<Sample, 4>>(y)) pixel[1] = pixel[2] = pixel[0];
  }
}

Image read_luminance_and_chroma(std::string_view file, const Imath::Box2i& window, Size size) {
  Image image(size, Format::rgba16f);
  MemoryStream stream(file);
  Imf::RgbaInputFile input(stream, 0);
  input.setFrameBuffer(Imf::ComputeBasePointer(image.row<Imf::Rgba>(0).data(), window), 1,
                       size.width);
  input.readPixels(window.min.y, window.max.y);
  return image;
}

Image decode(std::string_view file, Content content) {
  MemoryStream stream(file);
  const Imf::MultiPartInputFile parts(stream, 0);
  const Imf::Header& header = parts.header(0);
  if (header.hasType() && Imf::isDeepData(header.type())) {
    throw InputError("it is a deep image, with many samples in a pixel; flatten it first");
  }
  const Imath::Box2i& window = header.dataWindow();
  const Size size = checked_size(int64_t{window.max.x} - window.min.x + 1,
                                 int64_t{window.max.y} - window.min.y + 1);
  if (!parts.partComplete(0)) throw truncated();
  const Imf::ChannelList& channels = header.channels();
  std::vector<std::string> names;
  for (auto it = channels.begin(); it != channels.end(); ++it) names.emplace_back(it.name());

  if (const std::string depth = select_depth(names); content == Content::depth && !depth.empty()) {
    Image image(size, Format::r32f);
    read_channels(file, {{depth}}, window, image);
    return image;
  }
  const Selection selection = select_color(names);
  if (selection.grey && contains(names, "RY")) return read_luminance_and_chroma(file, window, size);

  const bool half = std::ranges::all_of(selection.names, [&](const std::string& name) {
    return name.empty() || channels[name].type == Imf::HALF;
  });
  Image image(size, half ? Format::rgba16f : Format::rgba32f);
  read_channels(file, selection, window, image);
  if (selection.grey) half ? spread_grey<uint16_t>(image) : spread_grey<uint32_t>(image);
  return image;
}

}  // namespace

Image decode_exr(std::string_view file, Content content) {
  try {
    return decode(file, content);
  } catch (const Iex::BaseExc& error) {
    // The library starts with a sentence that quotes the stream's name, which is empty.
    const std::string_view message = error.what();
    const size_t name = message.rfind("\"\". ");
    throw corrupt(name == std::string_view::npos ? message : message.substr(name + 4));
  }
}

}  // namespace pixref::io
