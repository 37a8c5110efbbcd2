// Effects with techniques, and plain HLSL: Direct3D's conventions, and what their usual hosts
// supply.

#include <algorithm>

#include "core/text.h"
#include "gpu/dialects/hlsl/blending.h"
#include "gpu/dialects/hlsl/preprocessor.h"
#include "gpu/dialects/hlsl/readers.h"
#include "gpu/dialects/hlsl/translate.h"

namespace pixref::gpu::dialects::hlsl {
namespace {

using Kind = Declaration::Kind;

/// A pass of a technique, or the one pass of plain HLSL.
struct PassSource {
  std::string name;
  Stages stages;
  std::optional<Blend> blend;
};

const State* state_of(const Technique::Pass& pass, std::string_view name) {
  const auto found = pass.states.find(name);
  return found == pass.states.end() || found->second.value.empty() ? nullptr : &found->second;
}

bool is_on(const Technique::Pass& pass, std::string_view name) {
  const State* state = state_of(pass, name);
  return state != nullptr && (state->value[0].spells("true") || state->value[0] == "1");
}

/// `compile ps_2_0 Blur(3)`, `CompileShader(ps_4_0, Blur(3))`, a variable that holds one, or NULL.
std::optional<Call> shader_of(const Program& program, const Technique::Pass& pass,
                              const std::string& stage, Model& model) {
  const State* state = state_of(pass, stage);
  if (state == nullptr) state = state_of(pass, "set" + stage);
  if (state == nullptr || state->value[0].spells("null")) return std::nullopt;
  const Declaration* variable = program.find(state->value[0].text, Kind::variable);
  Cursor cursor(variable != nullptr ? variable->initialiser : state->value);
  if (cursor.accept("CompileShader")) {
    cursor = Cursor(cursor.group("("));
  } else if (!cursor.accept("compile")) {
    throw refusal(state->place, "only a shader that is given by 'compile' can be run");
  }
  const std::string& profile = cursor.word("a profile such as ps_3_0").text;
  if (profile.size() > 3 && profile[3] < '4') model = Model::legacy;
  cursor.accept(",");
  Call call{.function = cursor.word("a function").text, .place = state->place};
  for (const TokenSpan argument : split_list(cursor.group("("))) {
    call.arguments.push_back(to_text(argument));
  }
  return call;
}

std::optional<Blend> blend_of(const Technique::Pass& pass) {
  const State* object = state_of(pass, "setblendstate");
  if ((object != nullptr && !object->value[0].spells("null")) || is_on(pass, "alphatestenable")) {
    throw refusal(pass.place, "SetBlendState and AlphaTestEnable are not supported");
  }
  const auto equation = [&](const std::string& suffix) {
    Blend::Equation result;
    if (const State* s = state_of(pass, "srcblend" + suffix))
      result.source = blend_factor(s->value[0]);
    if (const State* s = state_of(pass, "destblend" + suffix)) {
      result.destination = blend_factor(s->value[0]);
    }
    if (const State* s = state_of(pass, "blendop" + suffix)) {
      result.operation = blend_operation(s->value[0]);
    }
    return result;
  };
  const State* mask = state_of(pass, "colorwriteenable");
  if (mask == nullptr && !is_on(pass, "alphablendenable")) return std::nullopt;
  Blend blend;
  if (is_on(pass, "alphablendenable")) {
    blend.color = equation("");
    blend.alpha = equation(is_on(pass, "separatealphablendenable") ? "alpha" : "");
  }
  if (mask != nullptr) {
    constexpr std::string_view kChannels[] = {"red", "green", "blue", "alpha"};
    const std::string names = lowercase(to_text(mask->value));
    const int64_t bits = evaluate_integer(mask->value, mask->place);
    for (size_t i = 0; i < blend.mask.size(); ++i) {
      blend.mask[i] = names == "all" || names.contains(kChannels[i]) || ((bits >> i) & 1) != 0;
    }
  }
  return blend;
}

PassSource source_of(const Program& program, const Technique& technique,
                     const Technique::Pass& pass) {
  PassSource source{.name = pass.name, .blend = blend_of(pass)};
  if (technique.passes.size() == 1 && !technique.name.empty()) source.name = technique.name;
  source.stages.vertex = shader_of(program, pass, "vertexshader", source.stages.model);
  source.stages.fragment = shader_of(program, pass, "pixelshader", source.stages.model);
  for (const std::string stage :
       {"geometryshader", "hullshader", "domainshader", "computeshader"}) {
    if (shader_of(program, pass, stage, source.stages.model)) {
      throw refusal(pass.place, "only vertex and pixel shaders are supported");
    }
  }
  if (!source.stages.vertex && !source.stages.fragment) {
    throw refusal(pass.place, "this pass has no shader");
  }
  return source;
}

/// The semantics of what a function returns, in its own name or in a structure, and of its `out`s.
std::vector<std::string> outputs_of(const Program& program, const Declaration& function) {
  std::vector<std::string> semantics;
  const auto add = [&](const Variable& variable) {
    semantics.push_back(variable.semantic);
    if (const Declaration* structure = program.find(variable.type, Kind::structure)) {
      for (const Variable& field : structure->fields) semantics.push_back(field.semantic);
    }
  };
  add(function);
  for (const Variable& parameter : function.fields) {
    if (parameter.is("out") || parameter.is("inout")) add(parameter);
  }
  return semantics;
}

bool writes(const Program& program, const Declaration& function, std::string_view semantic) {
  return std::ranges::any_of(outputs_of(program, function),
                             [&](const std::string& one) { return one.contains(semantic); });
}

std::optional<Stage> stage_of(const Program& program, const Declaration& function) {
  if (writes(program, function, "POSITION")) return Stage::vertex;
  if (writes(program, function, "SV_TARGET") || writes(program, function, "COLOR")) {
    return Stage::fragment;
  }
  return std::nullopt;
}

/// The function of that stage which is called `main`, or else the only one that nothing calls.
const Declaration* only_entry(const Program& program, Stage stage, const SourceFile& file) {
  std::vector<std::string> names;
  for (const Declaration& function : program.declarations) {
    if (function.kind != Kind::function || stage_of(program, function) != stage) continue;
    if (function.name == "main") return program.find("main", Kind::function);
    const bool called = std::ranges::any_of(program.declarations, [&](const Declaration& other) {
      return other.name != function.name &&
             std::ranges::count(other.tokens, function.name, &Token::text) > 0;
    });
    if (!called && std::ranges::count(names, function.name) == 0) names.push_back(function.name);
  }
  if (names.size() > 1) {
    throw InputError(
        "{} has several {} shaders: {}; choose with --entry PIXEL or --entry VERTEX:PIXEL",
        file.path.string(), stage == Stage::vertex ? "vertex" : "pixel", join(names, ", "));
  }
  return names.empty() ? nullptr : program.find(names[0], Kind::function);
}

std::vector<std::string> technique_names(const Program& program) {
  std::vector<std::string> names(program.techniques.size());
  std::ranges::transform(program.techniques, names.begin(), &Technique::name);
  return names;
}

/// `entry` is "", "PIXEL", "VERTEX" or "VERTEX:PIXEL".
PassSource plain_source(const Program& program, const SourceFile& file, const std::string& entry) {
  const Declaration* vertex = nullptr;
  const Declaration* pixel = nullptr;
  for (const std::string& name : entry.empty() ? std::vector<std::string>{} : split(entry, ':')) {
    const Declaration* function = program.find(name, Kind::function);
    if (function == nullptr) {
      std::vector<std::string> known = technique_names(program);
      for (const Declaration& one : program.declarations) {
        if (one.kind == Kind::function && stage_of(program, one)) known.push_back(one.name);
      }
      throw unknown_name("technique or entry point", name, known);
    }
    (stage_of(program, *function) == Stage::vertex ? vertex : pixel) = function;
  }
  if (entry.empty()) pixel = only_entry(program, Stage::fragment, file);
  if (vertex == nullptr) vertex = only_entry(program, Stage::vertex, file);
  if (vertex == nullptr && pixel == nullptr) {
    throw CannotJudge(
        "{} has no technique, and no function that returns SV_Target or COLOR; "
        "compute shaders are not supported in HLSL",
        file.path.string());
  }
  PassSource source{.name = (pixel != nullptr ? pixel : vertex)->name};
  if (vertex != nullptr) source.stages.vertex = Call{vertex->name, vertex->place};
  if (pixel != nullptr) source.stages.fragment = Call{pixel->name, pixel->place};
  if (pixel != nullptr && writes(program, *pixel, "COLOR")) source.stages.model = Model::legacy;
  return source;
}

/// `--entry` lists techniques or entry points, to be run one after another.
std::vector<PassSource> pass_sources(const Program& program, const SourceFile& file,
                                     const std::string& entries) {
  std::vector<PassSource> sources;
  for (const std::string& entry : entries.empty() ? std::vector{entries} : split(entries, ',')) {
    const auto technique = std::ranges::find_if(program.techniques, [&](const Technique& one) {
      return entry.empty() || one.name == entry;
    });
    if (technique == program.techniques.end()) {
      sources.push_back(plain_source(program, file, entry));
      continue;
    }
    if (technique->passes.empty()) throw fault(technique->place, "this technique has no pass");
    for (const auto& pass : technique->passes)
      sources.push_back(source_of(program, *technique, pass));
  }
  return sources;
}

/// For mul(vector, matrix) an application gives the transpose of OpenGL's matrix. As its rows are
/// the GLSL matrix's columns, the two transposes cancel. Names and semantics are in lower case.
std::optional<std::string> matrix_for(std::string_view name) {
  static constexpr std::pair<std::string_view, std::string_view> kMatrices[] = {
      {"world model", "model"},
      {"view", "view"},
      {"projection proj", "projection"},
      {"worldview modelview", "view*model"},
      {"viewprojection viewproj", "projection*view"},
      {"worldviewprojection worldviewproj modelviewprojection wvp mvp transform",
       "projection*view*model"},
      {"worldinversetranspose", "transpose(inverse(model))"}};
  for (const auto& [names, value] : kMatrices) {
    for (const std::string& one : split(names, ' ')) {
      for (const std::string& form :
           {one, one + "matrix", "matrix" + one, "mat" + one, "x" + one, "g" + one}) {
        if (name == form) return std::string(value);
      }
    }
  }
  return std::nullopt;
}

std::string simplified(std::string name) {
  std::erase(name, '_');
  return lowercase(name);
}

/// Whether the code has mul(NAME, vector). In mul(World, View) the order does not tell.
bool multiplies_from_left(const Program& program, const std::string& name) {
  const auto is_matrix = [&](const Token& token) {
    const Declaration* global = program.find(token.text, Kind::variable);
    return global != nullptr && global->type == "float4x4";
  };
  return std::ranges::any_of(program.declarations, [&](const Declaration& one) {
    for (size_t i = 0; i + 3 < one.tokens.size(); ++i) {
      if (one.tokens[i] != "mul" || one.tokens[i + 1] != "(" || one.tokens[i + 2] != name) continue;
      const TokenSpan right = Cursor(TokenSpan(one.tokens).subspan(i + 1)).group("(").subspan(1);
      if (std::ranges::any_of(
              right, [&](const Token& t) { return t.is_word() && t != "mul" && !is_matrix(t); }))
        return true;
    }
    return false;
  });
}

std::optional<Value> host_value(const Program& program, const Variable& uniform) {
  struct Supplied {
    std::string_view name;  ///< With its register or cbuffer in front, or a semantic.
    std::string_view value;
    std::string_view host;
  };
  static constexpr Supplied kSupplied[] = {
      {"c0.p0", "width,height,0,time", "MPC-HC"},
      {"c1.p1", "1/width,1/height", "MPC-HC"},
      {"PS_CONSTANTS.px", "1/width", "MPC-HC"},
      {"PS_CONSTANTS.py", "1/height", "MPC-HC"},
      {"PS_CONSTANTS.pxy", "1/width,1/height", "MPC-HC"},
      {"PS_CONSTANTS.wh", "width,height", "MPC-HC"},
      {"PS_CONSTANTS.counter", "0", "MPC-HC"},
      {"PS_CONSTANTS.clock", "time", "MPC-HC"},
      {"PixelShaderSettings.Time", "time", "Windows Terminal"},
      {"PixelShaderSettings.Scale", "1", "Windows Terminal"},
      {"PixelShaderSettings.Resolution", "width,height", "Windows Terminal"},
      {"PixelShaderSettings.Background", "0,0,0,1", "Windows Terminal"},
      {"TIME", "time", "its semantic"},
      {"VIEWPORTPIXELSIZE", "width,height", "its semantic"}};
  for (const auto& [name, value, host] : kSupplied) {
    if (name == uniform.semantic || name == uniform.slot + "." + uniform.name ||
        name == uniform.buffer + "." + uniform.name) {
      return Value{fitted(split(value, ','), uniform), formatted("supplied by {}", host), true};
    }
  }
  if (uniform.type != "float4x4" || !uniform.initialiser.empty()) return std::nullopt;
  auto matrix = matrix_for(simplified(uniform.semantic));
  if (!matrix) matrix = matrix_for(simplified(uniform.name));
  if (!matrix) return std::nullopt;
  if (multiplies_from_left(program, uniform.name)) matrix = formatted("transpose({})", *matrix);
  return Value{*matrix, "by its name", true};
}

/// The texture on which a host puts the picture, as SpriteBatch does on slot 0. May be null.
const Declaration* main_texture(const std::vector<TextureUse>& uses, const Declaration* scene) {
  std::vector<const Declaration*> open;
  for (const TextureUse& use : uses) {
    const Declaration* texture = use.texture;
    if (lowercase(texture->name).contains("depth")) continue;
    if (texture->slot == "s0" || texture->slot == "t0") return texture;
    if (texture->slot.empty() && std::ranges::count(open, texture) == 0) open.push_back(texture);
  }
  if (open.size() == 2) std::erase(open, scene);
  if (open.size() == 1) return open[0];
  const auto bare = std::ranges::find_if(open, [](const Declaration* one) {
    return one->is_sampler() && !one->states.contains("texture");
  });
  return bare == open.end() ? nullptr : *bare;
}

/// `scene` is the first pass's main texture, or failing that the one so named. A later pass that
/// reads both it and one other has the input on it, and the pass before on the other.
void bind_textures(Translation& translation, bool first_pass, const Declaration*& scene) {
  for (const TextureUse& use : translation.textures) {
    const std::string name = lowercase(use.texture->name);
    if (!first_pass && scene == nullptr && name.contains("scene") && !name.contains("depth")) {
      scene = use.texture;
    }
  }
  const Declaration* main = main_texture(translation.textures, scene);
  for (const TextureUse& use : translation.textures) {
    if (use.texture != main && use.texture != scene) continue;
    Sampler& sampler = translation.pass.samplers.at(use.name);
    sampler.picture.kind = use.texture == main ? Picture::Kind::previous : Picture::Kind::input;
    sampler.source = use.texture == main ? "the pass's main texture" : "the technique's scene";
  }
  if (first_pass) scene = main;
}

}  // namespace

bool is_hlsl(const SourceFile& file) {
  const Tokens tokens = lex(file.text, "");
  bool glsl_main = false;  // Babylon.js keeps GLSL in .fx files.
  for (size_t i = 0; i + 3 < tokens.size(); ++i) {
    const Token& third = tokens[i + 2];
    if (tokens[i] == ")" && tokens[i + 1] == ":" && tokens[i + 3] == "{" &&
        (third.spells("color") || third.spells("color0") ||
         lowercase(third.text).starts_with("sv_"))) {
      return true;
    }
    glsl_main |=
        tokens[i] == "void" && tokens[i + 1] == "main" && tokens[i + 3].is_any({")", "void"});
  }
  const std::string extension = lowercase(file.path.extension().string());
  return extension == ".hlsl" || (extension == ".fx" && !glsl_main);
}

ShaderFile read_hlsl(const SourceFile& file, const ReadOptions& options) {
  if (!options.vertex.empty()) {
    throw CannotJudge(
        "{}: --vertex is for GLSL; an HLSL vertex shader must be in the same file, or "
        "included by it",
        file.path.string());
  }
  Preprocessor preprocessor([&](const std::string& name, const Place& place) {
    auto tokens = find_include(options, name, place);
    if (!tokens) throw missing_include(name, place);
    return std::move(*tokens);
  });
  for (const std::string& definition : options.defines) preprocessor.define(definition);
  preprocessor.feed(lex(file.text, file.path.string()));
  const Program program = parse_program(preprocessor.output());
  const std::vector<PassSource> sources = pass_sources(program, file, options.entry);

  ShaderFile result{program.techniques.empty() ? "HLSL" : "HLSL effect (.fx)", Origin::top_left};
  for (const PassSource& source : sources) result.pass_names.push_back(source.name);
  if (program.techniques.size() > 1 && options.entry.empty()) {
    result.notes.push_back("the first technique is run; --entry chooses among " +
                           join(technique_names(program), ", "));
  }
  const Declaration* scene = nullptr;
  for (const int index : options.chosen_passes(file, static_cast<int>(sources.size()))) {
    const PassSource& source = sources[index];
    Translation translation = translate(program, source.stages);
    ShaderPass& pass = translation.pass;
    pass.name = source.name;
    pass.blend = source.blend;
    for (const Declaration* uniform : translation.uniforms) {
      if (auto value = host_value(program, *uniform))
        pass.values[uniform->name] = std::move(*value);
    }
    bind_textures(translation, result.passes.empty(), scene);
    if (source.stages.model == Model::legacy && source.stages.vertex) {
      translation.notes.emplace_back(
          "pixel centres are Direct3D 10's, so give any half-pixel offset the value 0");
    }
    add_pass(result, std::move(translation));
  }
  return result;
}

}  // namespace pixref::gpu::dialects::hlsl
