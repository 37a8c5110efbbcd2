#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpu/dialects/dialect.h"
#include "gpu/program.h"

namespace pixref::gpu {

/// A uniform that a linked program uses.
struct Slot {
  enum class Kind { numbers, sampler, image, unsupported };

  Variable variable;
  Kind kind = Kind::numbers;
  std::string name;  ///< The user's.
  std::string type;  ///< With no array size.
  bool array = false;
  bool picks_level = false;     ///< Of a sampler, which then gets a mip chain.
  std::vector<double> initial;  ///< What it held after linking.

  bool boolean() const { return type.starts_with('b'); }
  bool whole() const { return kind == Kind::numbers && (type[0] == 'i' || type[0] == 'u'); }
};

/// A pass that the driver has compiled, and what it uses.
class LinkedPass {
 public:
  enum class Mode { promoted, as_written, vertices_only };

  /// Takes the first of the pass and its alternatives that compiles. `pass` must outlive this.
  LinkedPass(Device& device, const dialects::ShaderPass& pass, const std::string& file, Mode mode);

  /// The alternative that compiled.
  const dialects::ShaderPass& source() const { return *source_; }
  Context& context() const { return *context_; }
  const Program& program() const { return *program_; }
  /// In the order the file declares them.
  const std::vector<Slot>& slots() const { return slots_; }
  const std::vector<Variable>& attributes() const { return attributes_; }

  /// Sets a uniform, in a block or not.
  void set(const Slot& slot, const std::vector<double>& numbers) const;
  /// Uses the program and binds its uniform blocks.
  void use() const;

  /// Of a pass that draws by gl_VertexID, once a draw has found how many vertices it expects.
  mutable int vertex_count = 0;

 private:
  void compile(Device& device, const std::string& file, Mode mode);
  void reflect();

  const dialects::ShaderPass* source_;
  Context* context_ = nullptr;
  std::optional<Program> program_;
  std::vector<Slot> slots_;
  std::vector<Variable> attributes_;
  std::vector<Object> blocks_;
};

/// "vec2", "sampler2D". Empty for a type that cannot be given a value.
std::string type_name(GLenum type);

}  // namespace pixref::gpu
