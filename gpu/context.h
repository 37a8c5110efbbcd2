#pragma once

#include <glad/gl.h>

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gpu/device.h"

namespace pixref::gpu {

class Program;

struct ShaderSource {
  GLenum stage;  ///< GL_VERTEX_SHADER, GL_FRAGMENT_SHADER, GL_COMPUTE_SHADER.
  std::string text;

  auto operator<=>(const ShaderSource&) const = default;
};

/// An OpenGL context with no window; Device::context makes one. Dithering is off, sRGB targets
/// encode, and pixel rows are packed. Whoever enables blending, culling or a test disables it
/// again.
///
/// The members of this class, Texture, Target and Program make their own context current and leave
/// it so. Plain OpenGL calls may follow any of them.
class Context {
 public:
  Context(void* display, Api api);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  Api api() const { return api_; }
  /// As in a #version line: 330, 450, or 320 for OpenGL ES 3.2.
  int version() const { return version_; }

  void make_current() const;
  /// Leaves the calling thread with no context, so that another thread can take this one.
  void release() const;

  /// Throws if OpenGL has recorded an error since the last call: CannotJudge, with the driver's
  /// own words. `doing` completes "OpenGL failed while ...".
  void check_errors(std::string_view doing) const;

  /// The program of these sources, compiled on first use. It keeps its uniforms between uses.
  /// Throws CompileError.
  Program& program(const std::vector<ShaderSource>& sources);

  /// Draws three vertices that have no attributes, for a vertex shader that uses gl_VertexID.
  void draw_triangle() const;

  /// Call with a target bound, before drawing into it. For as long as one program is the only one
  /// to draw, Mesa 22's softpipe flips gl_FragCoord about the height of its first target. So when
  /// the height changes, another program draws nothing. The vertex array is left changed.
  void expect_height(int height);

 private:
  friend class Object;

  void* display_;
  void* handle_;
  Api api_;
  int version_ = 0;
  GLuint empty_vertex_array_ = 0;
  int height_ = 0;  ///< Of the latest target.
  std::map<std::vector<ShaderSource>, std::unique_ptr<Program>> programs_;
};

/// Owns the name of one OpenGL object. Deleting it does not change which context is current.
class Object {
 public:
  enum class Kind {
    buffer,
    framebuffer,
    program,
    query,
    renderbuffer,
    sampler,
    shader,
    texture,
    vertex_array
  };

  /// `stage` is for a shader.
  Object(Context& context, Kind kind, GLenum stage = 0);
  Object(Object&& other) noexcept
      : context_(other.context_), kind_(other.kind_), id_(std::exchange(other.id_, 0)) {}
  Object& operator=(Object&& other) noexcept {
    std::swap(context_, other.context_);
    std::swap(kind_, other.kind_);
    std::swap(id_, other.id_);
    return *this;
  }
  ~Object();

  GLuint id() const { return id_; }
  /// Makes the object's context current.
  Context& context() const {
    context_->make_current();
    return *context_;
  }

 private:
  Context* context_;
  Kind kind_;
  GLuint id_ = 0;
};

/// glGetIntegerv, for a single value.
int get_integer(GLenum name);

}  // namespace pixref::gpu
