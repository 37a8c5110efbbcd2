#include "gpu/texture.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"

namespace pixref::gpu {
namespace {

struct Layout {
  GLenum internal;
  GLenum channels;
  GLenum type;
};

Layout layout_of(Format format) {
  constexpr std::array<Layout, 6> kLayouts = {{{GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
                                               {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},
                                               {GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT},
                                               {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
                                               {GL_RGBA32F, GL_RGBA, GL_FLOAT},
                                               {GL_R32F, GL_RED, GL_FLOAT}}};
  return kLayouts.at(std::to_underlying(format));
}

GLint wrap_mode(Edge edge) {
  constexpr std::array kModes = {GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT,
                                 GL_CLAMP_TO_BORDER};  // The border starts as transparent black.
  return kModes.at(std::to_underlying(edge));
}

void flip(Image& image) {
  for (int y = 0; y < image.height() / 2; ++y) {
    std::ranges::swap_ranges(image.row<uint32_t>(y), image.row<uint32_t>(image.height() - 1 - y));
  }
}

/// Binds a texture for a while, so that work on it leaves the texture units as they were.
class Editing {
 public:
  explicit Editing(const Texture& texture) {
    texture.context();
    previous_ = get_integer(GL_TEXTURE_BINDING_2D);
    glBindTexture(GL_TEXTURE_2D, texture.id());
  }
  Editing(const Editing&) = delete;
  Editing& operator=(const Editing&) = delete;
  ~Editing() { glBindTexture(GL_TEXTURE_2D, previous_); }

 private:
  GLuint previous_;
};

void set_sampling(Sampling sampling) {
  const bool linear = sampling.filter == Filter::linear;
  const GLint plain = linear ? GL_LINEAR : GL_NEAREST;
  const GLint mipmapped = linear ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST_MIPMAP_NEAREST;
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, plain);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, sampling.mipmaps ? mipmapped : plain);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap_mode(sampling.edge));
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap_mode(sampling.edge));
}

}  // namespace

GLenum internal_format(Format format) { return layout_of(format).internal; }

Texture::Texture(Context& context, Size size, Format format)
    : object_(context, Object::Kind::texture), size_(size), format_(format) {
  if (const int limit = get_integer(GL_MAX_TEXTURE_SIZE);
      std::max(size.width, size.height) > limit) {
    throw CannotJudge("an image of {} is too large for this device, whose limit is {} a side",
                      to_string(size), limit);
  }
  const Editing editing(*this);
  const Layout layout = layout_of(format);
  glTexImage2D(GL_TEXTURE_2D, 0, layout.internal, size.width, size.height, 0, layout.channels,
               layout.type, nullptr);
  set_sampling({});
  if (format == Format::r32f) {
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_G, GL_RED);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_B, GL_RED);
  }
  context.check_errors(formatted("making a {} {} texture", to_string(size), to_string(format)));
}

Texture::Texture(Context& context, const Image& image, Rows rows)
    : Texture(context, image.size(), image.format()) {
  upload(image, rows);
}

void Texture::upload(const Image& image, Rows rows) {
  if (image.size() != size_ || image.format() != format_) {
    throw InputError("a {} {} image does not fit a {} {} texture", to_string(image.size()),
                     to_string(image.format()), to_string(size_), to_string(format_));
  }
  Image flipped;
  if (rows == Rows::bottom_first) {
    flipped = image;
    flip(flipped);
  }
  const Editing editing(*this);
  const Layout layout = layout_of(format_);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size_.width, size_.height, layout.channels, layout.type,
                  (flipped.empty() ? image : flipped).bytes().data());
  context().check_errors("uploading an image");
}

Image Texture::read(Rows rows) const {
  Image image;
  read(image, rows);
  return image;
}

void Texture::read(Image& image, Rows rows) const {
  if (image.empty() || image.size() != size_ || image.format() != format_) {
    image = Image(size_, format_);
  }
  const Layout layout = layout_of(format_);
  if (context().api() == Api::es) {  // It has no glGetTexImage.
    const GLuint previous = get_integer(GL_READ_FRAMEBUFFER_BINDING);
    const Object framebuffer(context(), Object::Kind::framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer.id());
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, id(), 0);
    glReadPixels(0, 0, size_.width, size_.height, layout.channels, layout.type,
                 image.bytes().data());
    glBindFramebuffer(GL_READ_FRAMEBUFFER, previous);
  } else {
    const Editing editing(*this);
    glGetTexImage(GL_TEXTURE_2D, 0, layout.channels, layout.type, image.bytes().data());
  }
  context().check_errors("drawing or reading back an image");
  if (rows == Rows::bottom_first) flip(image);
}

void Texture::generate_mipmaps() const {
  const Editing editing(*this);
  glGenerateMipmap(GL_TEXTURE_2D);
  context().check_errors("making mipmaps");
}

void Texture::bind(int unit, Sampling sampling) const {
  context();
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_2D, id());
  set_sampling(sampling);
}

bool is_poison(const Image& image, int x, int y) {
  const Format format = image.format();
  // The sRGB curve and half floats cannot hold kPoison exactly.
  const float slack = format == Format::srgb8 ? 0.008F : format == Format::rgba16f ? 0.001F : 2e-5F;
  const Rgba value = image.at(x, y);
  for (int c = 0; c < (format == Format::r32f ? 1 : 4); ++c) {
    if (!(std::abs(value[c] - kPoison[c]) <= slack * kPoison[0])) return false;
  }
  return true;
}

Target::Target(Context& context, Size size, Format format)
    : texture_(context, size, format), framebuffer_(context, Object::Kind::framebuffer) {
  bind();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_.id(), 0);
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw CannotJudge("this device cannot draw into {} at {}; try another --format or size",
                      to_string(format), to_string(size));
  }
}

void Target::bind() const {
  framebuffer_.context();
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer());
  glViewport(0, 0, texture_.size().width, texture_.size().height);
}

void Target::begin(Rgba background) const {
  bind();
  framebuffer_.context().expect_height(texture_.size().height);
  glClearBufferfv(GL_COLOR, 0, background.data());
}

}  // namespace pixref::gpu
