// From SPIR-V to GLSL with plain uniforms, which link by name.

#include <algorithm>
#include <cmath>
#include <spirv_glsl.hpp>

#include "gpu/dialects/hlsl/compiler/steps.h"

namespace pixref::gpu::dialects::hlsl {
namespace {

namespace cross = spirv_cross;

constexpr std::string_view kBlock = "pixref_uniforms";
constexpr float kMaxWholePower = 32;

/// A name of its own for each HLSL name, which is no keyword and has no reserved double underscore.
std::string glsl_name(std::string_view name) {
  std::string result = "hlsl";
  for (const char c : name) result += c == '_' ? "_0" : std::string(1, c);
  return result;
}

bool needs_glsl_4(std::string_view glsl) {
  static constexpr std::string_view kLater[] = {
      "textureGather", "textureQuery", "Half2x16(", "bitCount(", "bitfield", "findLSB(", "findMSB(",
      "Coarse(",       "Fine(",        "frexp(",    "double",    "dvec",     "sample "};
  return std::ranges::any_of(kLater, [&](std::string_view word) { return glsl.contains(word); });
}

class Writer : public cross::CompilerGLSL {
 public:
  Writer(std::vector<uint32_t> spirv, Model model)
      : CompilerGLSL(std::move(spirv)), model_(model) {}

  void name_interface(Compiled& compiled) {
    const cross::VariableID no_sampler = build_dummy_sampler_for_combined_images();
    const auto active = get_active_interface_variables();
    const cross::ShaderResources resources = get_shader_resources(active);
    for (const cross::Resource& image : resources.sampled_images) {
      compiled.textures.push_back({glsl_name(image.name), image.name});
      set_name(image.id, compiled.textures.back().glsl);
    }
    build_combined_image_samplers();
    for (const cross::CombinedImageSampler& pair : get_combined_image_samplers()) {
      const std::string image = get_name(pair.image_id);
      const std::string sampler = pair.sampler_id == no_sampler ? "" : get_name(pair.sampler_id);
      compiled.textures.push_back({glsl_name(image) + "_1" + glsl_name(sampler), image, sampler});
      set_name(pair.combined_id, compiled.textures.back().glsl);
    }
    for (const cross::Resource& block : resources.uniform_buffers) {
      set_name(block.id, std::string(kBlock));
      for (const cross::BufferRange& member : get_active_buffer_ranges(block.id)) {
        const std::string name = get_member_name(block.base_type_id, member.index);
        compiled.uniforms.push_back({glsl_name(name), name});
        set_member_name(block.base_type_id, member.index, glsl_name(name));
      }
    }
    for (const cross::Resource& input : resources.stage_inputs) {
      compiled.inputs.push_back(input.name);
      unset_decoration(input.id, spv::DecorationLocation);
    }
    if (get_execution_model() == spv::ExecutionModelVertex) {
      for (const auto& output : resources.stage_outputs) {
        unset_decoration(output.id, spv::DecorationLocation);
      }
    }
    set_enabled_interface_variables(get_active_interface_variables());
  }

  std::string write(uint32_t version) {
    options.version = version;
    options.enable_420pack_extension = false;
    options.enable_row_major_load_workaround = false;
    options.vertex.support_nonzero_base_instance = false;
    // What Direct3D's compiler makes of a variable that is read before it is set, if it takes it.
    options.force_zero_initialized_variables = true;
    const std::string text = compile();

    const std::string prefix = std::string(kBlock) + '.';
    std::string result;
    size_t start = 0;
    for (size_t found = 0; (found = text.find(prefix, start)) != std::string::npos;) {
      result.append(text, start, found - start);
      start = found + prefix.size();
    }
    return result.append(text, start);
  }

 protected:
  void emit_header() override {
    CompilerGLSL::emit_header();
    statement(std::string(compiler_files().at("intrinsics.glsl")));
  }

  void emit_buffer_block(const cross::SPIRVariable& block) override {
    const cross::SPIRType& type = get<cross::SPIRType>(block.basetype);
    for (const cross::BufferRange& member : get_active_buffer_ranges(block.self)) {
      const auto& member_type = get<cross::SPIRType>(type.member_types[member.index]);
      statement("uniform ", variable_decl(member_type, to_member_name(type, member.index)), ";");
    }
  }

  void emit_glsl_op(uint32_t type, uint32_t id, uint32_t op, const uint32_t* operands,
                    uint32_t count) override {
    const auto power = op == GLSLstd450Pow ? whole_constant(operands[1]) : std::nullopt;
    if (op == GLSLstd450Round) {
      emit_unary_func_op(type, id, operands[0], "roundEven");
    } else if (op == GLSLstd450SmoothStep) {
      emit_trinary_func_op(type, id, operands[0], operands[1], operands[2], "pixref_smoothstep");
    } else if (power) {
      emit_op(type, id,
              formatted("pixref_power({}, {})", to_unpacked_expression(operands[0]), *power),
              should_forward(operands[0]));
      inherit_expression_dependencies(id, operands[0]);
    } else if (op == GLSLstd450Pow && model_ == Model::legacy) {
      emit_binary_func_op(type, id, operands[0], operands[1], "pixref_legacy_pow");
    } else {
      CompilerGLSL::emit_glsl_op(type, id, op, operands, count);
    }
  }

  void emit_instruction(const cross::Instruction& instruction) override {
    if (instruction.op != spv::OpConvertFToU) return CompilerGLSL::emit_instruction(instruction);
    const uint32_t* words = stream(instruction);
    emit_unary_func_op(words[0], words[1], words[2], "pixref_unsigned");
  }

  std::string to_texture_op(const cross::Instruction& instruction, bool sparse, bool* forward,
                            cross::SmallVector<uint32_t>& inherited) override {
    std::string call = CompilerGLSL::to_texture_op(instruction, sparse, forward, inherited);
    if (instruction.op != spv::OpImageFetch) return call;
    return formatted("(pixref_inside{} ? {} : vec4(0.0))", call.substr(call.find('(')), call);
  }

 private:
  /// The whole number in every component of a constant.
  std::optional<int> whole_constant(uint32_t id) const {
    const auto* constant = maybe_get<cross::SPIRConstant>(id);
    if (constant == nullptr) return std::nullopt;
    const float first = constant->scalar_f32();
    for (uint32_t i = 1; i < constant->vector_size(); ++i) {
      if (constant->scalar_f32(0, i) != first) return std::nullopt;
    }
    if (first != std::trunc(first) || std::abs(first) > kMaxWholePower) return std::nullopt;
    return static_cast<int>(first);
  }

  Model model_;
};

}  // namespace

void write_glsl(const std::vector<uint32_t>& spirv, Model model, const Place& place,
                Compiled& compiled) {
  const auto write = [&](uint32_t version) {
    Compiled result{.constants = compiled.constants};
    Writer writer(spirv, model);
    writer.name_interface(result);
    result.glsl = writer.write(version);
    return result;
  };
  try {
    compiled = write(450);
    if (!needs_glsl_4(compiled.glsl)) compiled = write(330);
  } catch (const cross::CompilerError& error) {
    throw refusal(place, "cannot be translated into GLSL: {}", std::string(error.what()));
  }
}

}  // namespace pixref::gpu::dialects::hlsl
