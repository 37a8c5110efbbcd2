#include "gpu/program.h"

#include <algorithm>
#include <array>

#include "core/text.h"

namespace pixref::gpu {
namespace {

std::string_view describe_failure(GLenum stage) {
  if (stage == 0) return "the shaders do not link";
  if (stage == GL_VERTEX_SHADER) return "the vertex shader does not compile";
  return "the shader does not compile";
}

/// Throws unless compiling or linking has set `status`.
void require(GLuint id, GLenum status, GLenum stage, PFNGLGETSHADERIVPROC get,
             PFNGLGETSHADERINFOLOGPROC get_log) {
  GLint value = 0;
  get(id, status, &value);
  if (value == GL_TRUE) return;
  get(id, GL_INFO_LOG_LENGTH, &value);
  std::string log(value + 1, '\0');
  get_log(id, value + 1, &value, log.data());
  log.resize(value);
  throw CompileError(stage, std::string(trim(log)));
}

std::vector<Variable> reflect(GLuint program, GLenum how_many, PFNGLGETACTIVEUNIFORMPROC describe,
                              PFNGLGETUNIFORMLOCATIONPROC locate) {
  GLint count = 0;
  glGetProgramiv(program, how_many, &count);
  std::vector<Variable> variables(count);
  for (GLuint index = 0; Variable& variable : variables) {
    std::array<char, 2048> name{};
    describe(program, index++, name.size(), nullptr, &variable.count, &variable.type, name.data());
    variable.location = locate(program, name.data());
    variable.name = name.data();
    if (variable.name.ends_with("[0]")) variable.name.resize(variable.name.size() - 3);
  }
  return variables;
}

constexpr std::array<GLenum, 4> kFloats = {GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4};
constexpr std::array<GLenum, 4> kInts = {GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4};
constexpr std::array<GLenum, 4> kBools = {GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4};
constexpr std::array<GLenum, 4> kUnsigned = {GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2,
                                             GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4};
/// By columns, then by rows, each from 2 to 4.
constexpr std::array<GLenum, 9> kMatrices = {GL_FLOAT_MAT2,   GL_FLOAT_MAT2x3, GL_FLOAT_MAT2x4,
                                             GL_FLOAT_MAT3x2, GL_FLOAT_MAT3,   GL_FLOAT_MAT3x4,
                                             GL_FLOAT_MAT4x2, GL_FLOAT_MAT4x3, GL_FLOAT_MAT4};

/// -1 if it is not there.
int index_in(std::span<const GLenum> types, GLenum type) {
  const auto found = std::ranges::find(types, type);
  return found == types.end() ? -1 : static_cast<int>(found - types.begin());
}

}  // namespace

CompileError::CompileError(GLenum failed_stage, std::string driver_log)
    : InputError("{}:\n{}", describe_failure(failed_stage), driver_log),
      stage(failed_stage),
      log(std::move(driver_log)) {}

int components(GLenum type) {
  if (const int i = index_in(kMatrices, type); i >= 0) return (i / 3 + 2) * (i % 3 + 2);
  return 1 + std::max({0, index_in(kFloats, type), index_in(kInts, type), index_in(kBools, type),
                       index_in(kUnsigned, type)});
}

Program::Program(Context& context, const std::vector<ShaderSource>& sources,
                 const std::function<void(GLuint)>& before_link)
    : object_(context, Object::Kind::program) {
  for (const ShaderSource& source : sources) {
    const Object shader(context, Object::Kind::shader, source.stage);
    const char* text = source.text.data();
    const auto length = static_cast<GLint>(source.text.size());
    glShaderSource(shader.id(), 1, &text, &length);
    glCompileShader(shader.id());
    context.check_errors("compiling a shader");
    require(shader.id(), GL_COMPILE_STATUS, source.stage, glGetShaderiv, glGetShaderInfoLog);
    glAttachShader(id(), shader.id());  // The program now keeps it alive.
  }
  if (before_link) before_link(id());
  glLinkProgram(id());
  require(id(), GL_LINK_STATUS, 0, glGetProgramiv, glGetProgramInfoLog);
  uniforms_ = reflect(id(), GL_ACTIVE_UNIFORMS, glGetActiveUniform, glGetUniformLocation);
}

void Program::use() const {
  object_.context();
  glUseProgram(id());
}

std::vector<Variable> Program::attributes() const {
  object_.context();
  return reflect(id(), GL_ACTIVE_ATTRIBUTES, glGetActiveAttrib, glGetAttribLocation);
}

const Variable* Program::find_uniform(std::string_view name) const {
  const auto found = std::ranges::find(uniforms_, name, &Variable::name);
  return found == uniforms_.end() ? nullptr : &*found;
}

void Program::set(std::string_view name, std::span<const double> numbers) const {
  use();
  const Variable* uniform = find_uniform(name);
  if (uniform == nullptr) return;
  const GLenum type = uniform->type;
  const int width = components(type);
  if (numbers.empty() || numbers.size() % width != 0) {
    throw InputError("the uniform {} takes {} numbers, not {}", name, width, numbers.size());
  }
  const int count = std::min(uniform->count, static_cast<int>(numbers.size()) / width);
  const std::vector<GLfloat> floats(numbers.begin(), numbers.end());

  if (const int i = index_in(kMatrices, type); i >= 0) {
    const std::array setters = {glUniformMatrix2fv,   glUniformMatrix2x3fv, glUniformMatrix2x4fv,
                                glUniformMatrix3x2fv, glUniformMatrix3fv,   glUniformMatrix3x4fv,
                                glUniformMatrix4x2fv, glUniformMatrix4x3fv, glUniformMatrix4fv};
    setters.at(i)(uniform->location, count, GL_FALSE, floats.data());
  } else if (index_in(kFloats, type) >= 0 || index_in(kBools, type) >= 0) {
    const std::array setters = {glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
    setters.at(width - 1)(uniform->location, count, floats.data());
  } else if (index_in(kUnsigned, type) >= 0) {
    const std::array setters = {glUniform1uiv, glUniform2uiv, glUniform3uiv, glUniform4uiv};
    const std::vector<GLuint> values(numbers.begin(), numbers.end());
    setters.at(width - 1)(uniform->location, count, values.data());
  } else {
    const std::array setters = {glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv};
    const std::vector<GLint> values(numbers.begin(), numbers.end());
    setters.at(width - 1)(uniform->location, count, values.data());
  }
}

}  // namespace pixref::gpu
