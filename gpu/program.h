#pragma once

#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "gpu/context.h"

namespace pixref::gpu {

/// A shader does not compile, or a program does not link.
class CompileError : public InputError {
 public:
  CompileError(GLenum failed_stage, std::string driver_log);

  GLenum stage;     ///< 0 if linking failed.
  std::string log;  ///< As the driver wrote it.
};

/// A uniform or a vertex attribute that a linked program uses.
struct Variable {
  std::string name;  ///< Without the [0] of an array.
  GLenum type;       ///< GL_FLOAT_VEC2, GL_SAMPLER_2D and so on.
  int count;         ///< Elements of an array, otherwise 1.
  GLint location;    ///< -1 for a built-in, or a member of a uniform block.
};

/// How many numbers one value of an OpenGL type takes: 1 for a sampler, 9 for GL_FLOAT_MAT3.
int components(GLenum type);

class Program {
 public:
  /// `before_link` gets the program's name, to bind locations or choose feedback varyings.
  /// Throws CompileError. Context::program does the same and keeps the result.
  Program(Context& context, const std::vector<ShaderSource>& sources,
          const std::function<void(GLuint)>& before_link = {});

  GLuint id() const { return object_.id(); }
  void use() const;

  const std::vector<Variable>& uniforms() const { return uniforms_; }
  std::vector<Variable> attributes() const;
  /// Null if the program does not use it.
  const Variable* find_uniform(std::string_view name) const;

  /// Uses the program and sets a uniform of any type but double, converting the numbers to it.
  /// Matrices go column by column. A uniform that the program does not use is ignored, as are
  /// elements beyond the end of an array.
  void set(std::string_view name, std::span<const double> numbers) const;
  void set(std::string_view name, std::initializer_list<double> numbers) const {
    set(name, std::span(numbers.begin(), numbers.size()));
  }

 private:
  Object object_;
  std::vector<Variable> uniforms_;
};

}  // namespace pixref::gpu
