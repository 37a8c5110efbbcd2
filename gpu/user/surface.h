#pragma once

#include <functional>
#include <list>
#include <memory>
#include <optional>

#include "gpu/texture.h"

namespace pixref::gpu {

/// A picture that passes read: an image, or what a pass draws. Passes may differ in context and in
/// which way up they work, so each asks for the texture it needs.
class Surface {
 public:
  /// To be drawn.
  explicit Surface(Size size) : size_(size) {}
  /// `image` is called when a texture is first needed.
  Surface(Size size, std::function<const Image&()> image) : size_(size), image_(std::move(image)) {}

  Size size() const { return size_; }

  Target& make_target(Context& context, Format format, Rows rows);
  /// A texture has one sampling, so a pass that needs two asks for `copy` 0 and `copy` 1.
  const Texture& texture(Context& context, Rows rows, int copy = 0);
  /// What was drawn, with row 0 on top.
  Image read() const { return target_->texture().read(rows_); }

 private:
  struct Upload {
    Context* context;
    Rows rows;
    int copy;
    Texture texture;
  };

  Size size_;
  std::function<const Image&()> image_;
  std::optional<Target> target_;
  Context* context_ = nullptr;
  Rows rows_ = Rows::top_first;
  std::list<Upload> uploads_;
};

/// Draws `source` over the whole of `target`, and leaves that bound.
void copy(const Texture& source, const Target& target);

}  // namespace pixref::gpu
