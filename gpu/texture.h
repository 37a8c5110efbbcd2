#pragma once

#include "core/image.h"
#include "core/plan.h"
#include "gpu/context.h"
#include "gpu/filter.h"

namespace pixref::gpu {

/// Which row of an Image is row 0 of a texture, where v = 0 and gl_FragCoord.y = 0.5.
enum class Rows { top_first, bottom_first };

struct Sampling {
  Filter filter = Filter::linear;
  Edge edge = Edge::clamp;
  bool mipmaps = false;  ///< Call Texture::generate_mipmaps first.
};

/// GL_RGBA8 and so on.
GLenum internal_format(Format format);

/// A 2-D texture. An r32f one reads as opaque grey, and an srgb8 one is decoded.
class Texture {
 public:
  /// The texels start undefined. Throws CannotJudge if the device cannot hold it.
  Texture(Context& context, Size size, Format format);
  Texture(Context& context, const Image& image, Rows rows = Rows::top_first);

  GLuint id() const { return object_.id(); }
  Context& context() const { return object_.context(); }
  Size size() const { return size_; }
  Format format() const { return format_; }

  /// `image` must have the texture's size and format.
  void upload(const Image& image, Rows rows = Rows::top_first);
  /// The bytes as stored. Waits for the drawing to end.
  Image read(Rows rows = Rows::top_first) const;
  /// The same into `image`, which is reallocated only if its size or format differs.
  void read(Image& image, Rows rows = Rows::top_first) const;

  void generate_mipmaps() const;
  /// Binds it to a texture unit, which becomes the active one. The sampling belongs to the texture:
  /// to sample it in two ways at once, bind sampler objects as well.
  void bind(int unit, Sampling sampling = {}) const;

 private:
  Object object_;
  Size size_;
  Format format_;
};

/// What a target holds before a draw: a translucent magenta that no effect is likely to produce.
inline constexpr Rgba kPoison = {251.0F / 255, 7.0F / 255, 241.0F / 255, 103.0F / 255};

/// Whether a pixel that was read from a Target was never written.
bool is_poison(const Image& image, int x, int y);

/// A texture to draw into.
class Target {
 public:
  Target(Context& context, Size size, Format format);

  Texture& texture() { return texture_; }
  const Texture& texture() const { return texture_; }
  GLuint framebuffer() const { return framebuffer_.id(); }

  /// Binds the framebuffer, sets the viewport, and fills the target with kPoison.
  void begin() const { begin(kPoison); }
  void begin(Rgba background) const;
  /// The same, but keeps the contents.
  void bind() const;

 private:
  Texture texture_;
  Object framebuffer_;
};

}  // namespace pixref::gpu
