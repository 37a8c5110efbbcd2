#include "gpu/user/linked.h"

#include <algorithm>
#include <bit>
#include <exception>
#include <set>

#include "core/text.h"
#include "gpu/dialects/glsl/language.h"

namespace pixref::gpu {
namespace {

namespace glsl = dialects::glsl;
using dialects::Code;

constexpr size_t kMaxLogLines = 12;

struct StageCode {
  GLenum stage;
  Code code;
};

/// A driver refuses a #version above its own even when the code needs nothing of it.
bool lower_version(Code& code, const Context& context) {
  const auto language = glsl::declared_language(glsl::tokenize(code.text().substr(0, 40)));
  if (!language || language->version <= context.version()) return false;
  std::string text = code.text();
  text.replace(text.find(std::to_string(language->version)), 3, std::to_string(context.version()));
  code = code.with_text(std::move(text));
  return true;
}

/// Without warnings, which would bury the error and may be about generated code.
std::string shortened(const std::string& log) {
  std::vector<std::string> lines = split(log, '\n');
  std::erase_if(lines, [](const std::string& line) { return line.contains(": warning"); });
  if (lines.size() > kMaxLogLines) {
    const size_t more = lines.size() - kMaxLogLines;
    lines.resize(kMaxLogLines);
    lines.push_back(formatted("and {} more lines", more));
  }
  return join(lines, "\n");
}

/// The first argument of each call that picks a mip level, other than a literal 0.
std::set<std::string> samplers_that_pick_levels(const Code& code) {
  const glsl::Tokens tokens = glsl::tokenize(code.text());
  std::set<std::string> names;
  for (size_t i = 0; i + 2 < tokens.size(); ++i) {
    const std::string& call = tokens[i].text;
    if (!call.starts_with("tex") || tokens[i + 1] != "(") continue;
    const auto inside =
        std::span(tokens).subspan(i + 2, glsl::closing_bracket(tokens, i + 1) - i - 2);
    const auto arguments = glsl::split_at_commas(inside);
    const bool named = call.starts_with("texture") || call.starts_with("texelFetch");
    const bool has_level = call.contains("Lod") || call.starts_with("texelFetch");
    // For the plain calls, the argument after the last required one is a bias.
    const size_t level = call == "textureSize" ? 1 : !has_level && call.contains("Offset") ? 3 : 2;
    if (!named || call.contains("Gather") || arguments.size() <= level) continue;
    std::string value = glsl::to_text(arguments[level]);
    if (value.ends_with('f')) value.pop_back();
    if (parse_number(value) != 0) names.insert(glsl::to_text(arguments[0]));
  }
  return names;
}

GLuint index_of(const Program& program, std::string_view name) {
  return static_cast<GLuint>(program.find_uniform(name) - program.uniforms().data());
}

/// The driver names an array with "[0]", though it may have dropped all but that element.
bool is_array(const Program& program, const Variable& uniform) {
  const GLuint index = index_of(program, uniform.name);
  GLint length = 0;
  glGetActiveUniformsiv(program.id(), 1, &index, GL_UNIFORM_NAME_LENGTH, &length);
  return uniform.count > 1 || length > std::ssize(uniform.name) + 1;
}

std::vector<double> read_uniform(GLuint program, const Slot& slot) {
  std::vector<double> numbers;
  for (int i = 0; i < slot.variable.count; ++i) {
    const std::string name =
        slot.array ? formatted("{}[{}]", slot.variable.name, i) : slot.variable.name;
    const GLint location = glGetUniformLocation(program, name.c_str());
    std::array<GLfloat, 16> floats{};
    std::array<GLint, 4> integers{};
    std::array<GLuint, 4> naturals{};
    const int count = components(slot.variable.type);
    if (slot.type[0] == 'i') {
      glGetUniformiv(program, location, integers.data());
      numbers.insert(numbers.end(), integers.begin(), integers.begin() + count);
    } else if (slot.type[0] == 'u') {
      glGetUniformuiv(program, location, naturals.data());
      numbers.insert(numbers.end(), naturals.begin(), naturals.begin() + count);
    } else {
      glGetUniformfv(program, location, floats.data());
      numbers.insert(numbers.end(), floats.begin(), floats.begin() + count);
    }
  }
  return numbers;
}

}  // namespace

std::string type_name(GLenum type) {
  using Entry = std::pair<GLenum, std::string_view>;
  // clang-format off
  constexpr auto kNames = std::to_array<Entry>({
      {GL_FLOAT, "float"}, {GL_FLOAT_VEC2, "vec2"}, {GL_FLOAT_VEC3, "vec3"}, {GL_FLOAT_VEC4, "vec4"},
      {GL_INT, "int"}, {GL_INT_VEC2, "ivec2"}, {GL_INT_VEC3, "ivec3"}, {GL_INT_VEC4, "ivec4"},
      {GL_BOOL, "bool"}, {GL_BOOL_VEC2, "bvec2"}, {GL_BOOL_VEC3, "bvec3"}, {GL_BOOL_VEC4, "bvec4"},
      {GL_UNSIGNED_INT, "uint"}, {GL_UNSIGNED_INT_VEC2, "uvec2"},
      {GL_UNSIGNED_INT_VEC3, "uvec3"}, {GL_UNSIGNED_INT_VEC4, "uvec4"},
      {GL_FLOAT_MAT2, "mat2"}, {GL_FLOAT_MAT2x3, "mat2x3"}, {GL_FLOAT_MAT2x4, "mat2x4"},
      {GL_FLOAT_MAT3x2, "mat3x2"}, {GL_FLOAT_MAT3, "mat3"}, {GL_FLOAT_MAT3x4, "mat3x4"},
      {GL_FLOAT_MAT4x2, "mat4x2"}, {GL_FLOAT_MAT4x3, "mat4x3"}, {GL_FLOAT_MAT4, "mat4"},
      {GL_SAMPLER_2D, "sampler2D"}, {GL_IMAGE_2D, "image2D"}});
  // clang-format on
  const auto* found = std::ranges::find(kNames, type, &Entry::first);
  return found == kNames.end() ? "" : std::string(found->second);
}

LinkedPass::LinkedPass(Device& device, const dialects::ShaderPass& pass, const std::string& file,
                       Mode mode)
    : source_(&pass) {
  std::exception_ptr first_error;
  for (; source_ != nullptr; source_ = source_->otherwise.get()) {
    try {
      compile(device, file, mode);
      reflect();
      return;
    } catch (const InputError&) {
      if (!first_error) first_error = std::current_exception();
    }
  }
  std::rethrow_exception(first_error);
}

void LinkedPass::compile(Device& device, const std::string& file, Mode mode) {
  const dialects::ShaderPass& pass = *source_;
  context_ = &device.context(pass.es              ? Api::es
                             : pass.compatibility ? Api::compatibility
                                                  : Api::core);
  if (!pass.compute.empty() && !device.info().compute) {
    throw CannotJudge("{} is a compute shader, and {} has none", file, device.info().name);
  }
  const bool vertices_only =
      mode == Mode::vertices_only || (pass.fragment.empty() && !pass.vertex.empty());
  std::vector<StageCode> stages = {{GL_VERTEX_SHADER, pass.vertex},
                                   {GL_FRAGMENT_SHADER, vertices_only ? Code() : pass.fragment},
                                   {GL_COMPUTE_SHADER, pass.compute}};
  // GLSL ES links no program without a fragment stage. Without one, NVIDIA also keeps every
  // varying, and so asks for uniforms that the positions do not need.
  if (vertices_only) {
    stages[1].code.append(split(pass.vertex.text(), '\n')[0] + "\nvoid main() {}");
  }
  std::erase_if(stages, [](const StageCode& stage) { return stage.code.empty(); });

  std::vector<ShaderSource> sources;
  bool lowered = false;
  for (auto& [stage, code] : stages) {
    if (pass.es && mode != Mode::as_written) code = glsl::promoted(code);
    lowered |= lower_version(code, *context_);
    sources.push_back({stage, code.text()});
  }
  try {
    program_.emplace(*context_, sources, [&](GLuint id) {
      const char* captured = "gl_Position";
      if (vertices_only) glTransformFeedbackVaryings(id, 1, &captured, GL_INTERLEAVED_ATTRIBS);
    });
  } catch (const CompileError& error) {
    const auto failed = std::ranges::find(stages, error.stage, &StageCode::stage);
    const Code& code = failed == stages.end() ? stages.back().code : failed->code;
    const std::string log = shortened(code.relocate(error.log));
    if (code.translated) {
      throw CannotJudge("the driver refuses pixref's translation of {}:\n{}", file, log);
    }
    // GLSL 460 adds nothing to 450 that a full-screen pass can use.
    if (lowered && context_->version() < 450) {
      throw CannotJudge("{} asks for {}, and as version {}, the newest that {} has, it fails:\n{}",
                        file, pass.language, context_->version(), device.info().name, log);
    }
    throw InputError("{} does not {} as {}:\n{}", file, error.stage == 0 ? "link" : "compile",
                     pass.language, log);
  }
}

void LinkedPass::reflect() {
  const dialects::ShaderPass& pass = *source_;
  const GLuint id = program_->id();
  std::set<std::string> pickers = samplers_that_pick_levels(pass.fragment);
  pickers.merge(samplers_that_pick_levels(pass.compute));
  // A function's parameter may stand for any sampler.
  const bool all_pick = std::ranges::any_of(
      pickers, [&](const std::string& name) { return program_->find_uniform(name) == nullptr; });

  for (const Variable& variable : program_->uniforms()) {
    if (variable.name.starts_with("gl_")) continue;
    const auto renamed = pass.user_names.find(variable.name);
    Slot slot{.variable = variable,
              .name = renamed == pass.user_names.end() ? variable.name : renamed->second,
              .type = type_name(variable.type),
              .array = is_array(*program_, variable),
              .picks_level = all_pick || pickers.contains(variable.name)};
    slot.kind = slot.type.empty()                ? Slot::Kind::unsupported
                : variable.type == GL_SAMPLER_2D ? Slot::Kind::sampler
                : variable.type == GL_IMAGE_2D   ? Slot::Kind::image
                                                 : Slot::Kind::numbers;
    if (slot.kind == Slot::Kind::numbers && variable.location >= 0)
      slot.initial = read_uniform(id, slot);
    if (slot.kind != Slot::Kind::sampler || !slot.array) {
      slots_.push_back(std::move(slot));
      continue;
    }
    for (int i = 0; i < variable.count; ++i) {
      Slot& element = slots_.emplace_back(slot);
      element.name = formatted("{}[{}]", slot.name, i);
      element.variable.count = 1;
      element.variable.location =
          glGetUniformLocation(id, formatted("{}[{}]", variable.name, i).c_str());
      element.array = false;
    }
  }
  std::ranges::stable_sort(slots_, {}, [&](const Slot& slot) {
    return std::ranges::find(pass.declared, slot.name) - pass.declared.begin();
  });

  if (pass.compute.empty()) attributes_ = program_->attributes();
  std::erase_if(attributes_, [](const Variable& attribute) { return attribute.location < 0; });

  GLint blocks = 0;
  glGetProgramiv(id, GL_ACTIVE_UNIFORM_BLOCKS, &blocks);
  for (GLint block = 0; block < blocks; ++block) {
    GLint bytes = 0;
    glGetActiveUniformBlockiv(id, block, GL_UNIFORM_BLOCK_DATA_SIZE, &bytes);
    glUniformBlockBinding(id, block, block);
    glBindBuffer(GL_UNIFORM_BUFFER, blocks_.emplace_back(*context_, Object::Kind::buffer).id());
    glBufferData(GL_UNIFORM_BUFFER, bytes, std::vector<char>(bytes).data(), GL_DYNAMIC_DRAW);
  }
  // A driver counts every member of a std140 block as used.
  const glsl::Unit unit(blocks == 0 ? glsl::Tokens()
                                    : glsl::tokenize(pass.vertex.text() + pass.fragment.text() +
                                                     pass.compute.text()));
  std::erase_if(slots_, [&](const Slot& slot) {
    const std::string member = split(split(slot.variable.name, '.').back(), '[')[0];
    return slot.variable.location < 0 && std::ranges::none_of(
                                             unit.items,
                                             [&](const glsl::Item& item) {
                                               return !item.has_qualifier("uniform") &&
                                                      glsl::mentions(item.tokens, {member});
                                             });
  });
}

void LinkedPass::use() const {
  program_->use();
  for (size_t block = 0; block < blocks_.size(); ++block) {
    glBindBufferBase(GL_UNIFORM_BUFFER, block, blocks_[block].id());
  }
}

void LinkedPass::set(const Slot& slot, const std::vector<double>& numbers) const {
  if (slot.variable.location >= 0) return program_->set(slot.variable.name, numbers);

  const GLuint index = index_of(*program_, slot.variable.name);
  const auto property = [&](GLenum name) {
    GLint value = 0;
    glGetActiveUniformsiv(program_->id(), 1, &index, name, &value);
    return value;
  };
  const int width = components(slot.variable.type);
  const bool matrix = slot.type.starts_with("mat");
  const int rows = matrix ? slot.type.back() - '0' : width;
  const bool row_major = property(GL_UNIFORM_IS_ROW_MAJOR) != 0;
  const int row_stride = row_major ? property(GL_UNIFORM_MATRIX_STRIDE) : 4;
  const int column_stride = row_major ? 4 : property(GL_UNIFORM_MATRIX_STRIDE);
  const int array_stride = property(GL_UNIFORM_ARRAY_STRIDE);
  const int start = property(GL_UNIFORM_OFFSET);
  glBindBuffer(GL_UNIFORM_BUFFER, blocks_.at(property(GL_UNIFORM_BLOCK_INDEX)).id());
  for (int i = 0; i < width * slot.variable.count; ++i) {
    const uint32_t bits = slot.whole() || slot.boolean()
                              ? static_cast<uint32_t>(static_cast<int64_t>(numbers[i]))
                              : std::bit_cast<uint32_t>(static_cast<float>(numbers[i]));
    const int offset =
        start + i / width * array_stride + i % width / rows * column_stride + i % rows * row_stride;
    glBufferSubData(GL_UNIFORM_BUFFER, offset, sizeof bits, &bits);
  }
}

}  // namespace pixref::gpu
