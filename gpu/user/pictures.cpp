#include "gpu/user/pictures.h"

#include <algorithm>

namespace pixref::gpu {
namespace {

using dialects::Picture;
using Kind = Picture::Kind;

std::shared_ptr<Surface> borrowing(const Image& image) {
  return std::make_shared<Surface>(image.size(), [&image]() -> const Image& { return image; });
}

/// Linear view depth, as a depth buffer would hold it.
Image encode_depth(Image depth, Kind encoding, double near, double far) {
  for (int y = 0; y < depth.height(); ++y) {
    for (float& value : depth.row<float>(y)) {
      const double z = std::clamp<double>(value, near, far);
      const double reversed = near * (far - z) / (z * (far - near));
      value = static_cast<float>(encoding == Kind::reversed_depth ? reversed : 1 - reversed);
    }
  }
  return depth;
}

}  // namespace

bool is_depth(Kind kind) {
  return kind == Kind::depth || kind == Kind::window_depth || kind == Kind::reversed_depth;
}

Pictures::Pictures(const Scene& scene) : scene_(scene) {
  input_ = previous_ = std::make_shared<Surface>(scene.size, [&scene]() -> const Image& {
    if (scene.inputs == nullptr) throw InputError("the shader reads a texture; give it with -u");
    return scene.inputs->color;
  });
}

std::shared_ptr<Surface> Pictures::depth(Kind encoding) {
  std::shared_ptr<Surface>& surface = depths_[encoding];
  if (surface) return surface;
  auto image = [&scene = scene_, encoding, encoded = Image()]() mutable -> const Image& {
    if (scene.inputs == nullptr || scene.inputs->depth.empty()) {
      throw InputError("the shader reads depth; give it with --depth, or use --input @scene");
    }
    if (encoding == Kind::depth) return scene.inputs->depth;
    return encoded =
               encode_depth(scene.inputs->depth, encoding, scene.options.near, scene.options.far);
  };
  return surface = std::make_shared<Surface>(scene_.size, std::move(image));
}

std::shared_ptr<Surface> Pictures::find(const Picture& picture) {
  if (is_depth(picture.kind)) return depth(picture.kind);
  if (picture.kind == Kind::input) return input_;
  if (picture.kind == Kind::previous) return previous_;
  if (picture.kind == Kind::constant) {
    const Image texel({1, 1}, Format::rgba32f, picture.color);
    return std::make_shared<Surface>(texel.size(), [texel]() -> const Image& { return texel; });
  }
  if (picture.kind == Kind::file) {
    std::shared_ptr<Surface>& surface = files_[picture.name];
    if (!surface) surface = borrowing(scene_.load_image(picture.name));
    return surface;
  }
  if (picture.kind != Kind::pass) return nullptr;
  if (const auto found = passes_.find(picture.name); found != passes_.end()) return found->second;
  try {  // It may be a generated image, such as @noise.
    return find({Kind::file, "@" + picture.name});
  } catch (const InputError&) {
    std::vector<std::string> known = {"input", "previous", "depth"};
    for (const auto& entry : passes_) known.push_back(entry.first);
    throw unknown_name("earlier pass", picture.name, known);
  }
}

std::string Pictures::describe(const Picture& picture) const {
  switch (picture.kind) {
    case Kind::previous:
      return previous_name_;
    case Kind::input:
      return "the input";
    case Kind::depth:
      return "linear depth";
    case Kind::window_depth:
      return "a depth buffer";
    case Kind::reversed_depth:
      return "a reversed depth buffer";
    case Kind::pass:
      return (passes_.contains(picture.name) ? "pass " : "@") + picture.name;
    case Kind::constant: {
      const auto [r, g, b, a] = picture.color;
      return formatted("the colour {}, {}, {}, {}", r, g, b, a);
    }
    default:
      return picture.name;
  }
}

std::shared_ptr<Surface> Pictures::more_input(size_t index) const {
  const std::vector<const Image*>& more = scene_.options.more_inputs;
  return index < more.size() ? borrowing(*more[index]) : nullptr;
}

void Pictures::add_draw(const ScriptPass& pass, const std::shared_ptr<Surface>& target) {
  previous_ = passes_[pass.name] = target;
  if (!pass.pass.name.empty()) passes_[pass.pass.name] = target;
  previous_name_ = "pass " + pass.name;
}

}  // namespace pixref::gpu
