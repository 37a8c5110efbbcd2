#include "gpu/dialects/hlsl/unity/engine.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/text.h"
#include "gpu/dialects/hlsl/preprocessor.h"

namespace pixref::gpu::dialects::hlsl {
namespace {

using Kind = Declaration::Kind;

constexpr std::string_view kUnity = "supplied by Unity";

bool is_among(std::string_view name, std::string_view list) {
  return std::ranges::count(split(list, ' '), name) > 0;
}

std::optional<std::string> stand_in_for(const std::string& path) {
  std::string name = path.substr(path.find_last_of("/\\") + 1);
  if (path.starts_with("pixref/")) return name;
  if (path.contains("com.unity.render-pipelines.core") ||
      path.contains("com.unity.render-pipelines.universal")) {
    if (name == "Fullscreen.hlsl" || path.ends_with("PostProcessing/Common.hlsl"))
      return "urp_fullscreen.hlsl";
    if (name.starts_with("Declare")) return "urp_camera.hlsl";
    return name == "Blit.hlsl" ? "urp_blit.hlsl" : "urp.hlsl";
  }
  if (lowercase(path).contains("postprocessing") &&
      is_among(name, "StdLib.hlsl xRLib.hlsl Colors.hlsl Sampling.hlsl")) {
    return "post_processing.hlsl";
  }
  if (is_among(lowercase(name),
               "hlslsupport.cginc unityshadervariables.cginc unityshaderutilities.cginc")) {
    return "cg_support.hlsl";
  }
  if (is_among(lowercase(name),
               "unitycg.cginc unityui.cginc unityinstancing.cginc lighting.cginc autolight.cginc "
               "unitylightingcommon.cginc unitypbslighting.cginc unitystandardutils.cginc")) {
    return "cg.hlsl";
  }
  return std::nullopt;
}

bool same_signature(const Declaration& a, const Declaration& b) {
  return std::ranges::equal(a.fields, b.fields, {}, &Variable::type, &Variable::type);
}

void rename_ours(Program& program, const std::string& name) {
  const std::string renamed = "pixref_unity_" + name;
  const auto rename = [&](std::string& text) {
    if (text == name) text = renamed;
  };
  for (Declaration& one : program.declarations) {
    if (!one.place.ours) continue;
    rename(one.name);
    rename(one.type);
    for (Variable& field : one.fields) rename(field.type);
    for (Token& token : one.tokens) rename(token.text);
  }
}

/// A matrix's rows are the GLSL matrix's columns, hence each transpose. Semicolons part components.
std::optional<std::string> engine_value(std::string_view name, bool reversed_depth) {
  static constexpr std::pair<std::string_view, std::string_view> kValues[] = {
      {"_Time", "time/20;time;time*2;time*3"},
      {"_SinTime", "sin(time/8);sin(time/4);sin(time/2);sin(time)"},
      {"_CosTime", "cos(time/8);cos(time/4);cos(time/2);cos(time)"},
      {"_TimeParameters", "time;sin(time);cos(time)"},
      {"unity_DeltaTime", "1/60;60;1/60;60"},
      {"_ScreenParams _ScaledScreenParams",
       "input.width;input.height;1+1/input.width;1+1/input.height"},
      {"_ScreenSize", "input.width;input.height;1/input.width;1/input.height"},
      {"_ProjectionParams", "1;near;far;1/far"},
      {"unity_OrthoParams", "1;1;0;0"},
      {"_WorldSpaceCameraPos", "camera"},
      {"_BlitScaleBias _BlitScaleBiasRt _ScaleBias _ScaleBiasRt", "1;1;0;0"},
      {"_BlitTextureSize", "source.width;source.height"},
      {"_BlitMipLevel unity_StereoEyeIndex", "0"},
      {"_RTHandleScale _RenderViewportScaleFactor", "1;1;1;1"},
      {"unity_ObjectToWorld", "transpose(model)"},
      {"unity_WorldToObject", "transpose(inverse(model))"},
      {"unity_MatrixV", "transpose(view)"},
      {"unity_MatrixInvV", "transpose(inverse(view))"},
      {"unity_MatrixVP", "transpose(unit_projection*view)"},
      {"glstate_matrix_projection", "transpose(unit_projection)"},
      {"unity_MatrixInvVP", "transpose(inverse(projection*view))"},
      {"unity_CameraProjection", "transpose(projection)"},
      {"unity_CameraInvProjection unity_MatrixInvP", "transpose(inverse(projection))"},
      // Unlike the view matrix, these two have z forwards.
      {"unity_WorldToCamera", "transpose(mat4(1,0,0,0,0,1,0,0,0,0,-1,0,0,0,0,1)*view)"},
      {"unity_CameraToWorld", "transpose(inverse(mat4(1,0,0,0,0,1,0,0,0,0,-1,0,0,0,0,1)*view))"}};
  if (name == "_ZBufferParams") {
    return reversed_depth ? "far/near-1;1;1/near-1/far;1/far"
                          : "1-far/near;far/near;1/far-1/near;1/near";
  }
  for (const auto& [names, value] : kValues) {
    if (is_among(name, names)) return std::string(value);
  }
  return std::nullopt;
}

bool is_source(std::string_view texture) {
  return is_among(texture, "_MainTex _BlitTexture _SourceTex _GrabTexture");
}

/// What goes with a texture: NAME_TexelSize, NAME_ST and NAME_HDR.
std::optional<std::string> texture_value(std::string_view name, const ShaderPass& pass) {
  if (name.ends_with("_ST") || name.ends_with("_HDR")) return "1;1;0;0";
  if (!name.ends_with("_TexelSize")) return std::nullopt;
  std::string_view texture = name.substr(0, name.rfind('_'));
  if (!pass.samplers.contains(texture)) {
    if (!is_source(texture) && !texture.starts_with("_Camera")) return std::nullopt;
    texture = is_source(texture) ? "source" : "input";
  }
  return formatted("1/{0}.width;1/{0}.height;{0}.width;{0}.height", texture);
}

Value property_value(const ShaderLab::Property& property, const Variable& uniform) {
  const bool whole = uniform.type.contains("int");
  std::vector<std::string> numbers;
  numbers.reserve(property.numbers.size());
  for (const double number : property.numbers) {
    numbers.push_back(formatted("{}", whole ? std::trunc(number) : number));
  }
  return {fitted(numbers, uniform), formatted("Properties, line {}", property.place.line), false,
          property.range};
}

/// Unity reads a sampler's settings from its name, as in sampler_LinearClamp.
void apply_inline_sampler(const Program& program, const Variable& state, Sampler& sampler) {
  constexpr std::string_view kPrefix = "sampler";
  if (state.type != "SamplerState" ||
      (state.name.starts_with(kPrefix) &&
       program.find(state.name.substr(kPrefix.size()), Kind::variable))) {
    return;
  }
  const std::string name = lowercase(state.name);
  if (name.contains("point")) sampler.filter = Filter::nearest;
  if (name.contains("linear")) sampler.filter = Filter::linear;
  int modes = name.contains("mirroronce") ? 1 : 0;
  for (const auto& [word, edge] :
       {std::pair{"clamp", Edge::clamp}, {"repeat", Edge::repeat}, {"mirror", Edge::mirror}}) {
    if (!name.contains(word)) continue;
    sampler.edge = edge;
    ++modes;
  }
  if (modes > 1) throw refusal(state.place, "the wrap mode of '{}' is not supported", state.name);
}

Rgba default_texel(std::string_view name) {
  if (name == "white") return {1, 1, 1, 1};
  if (name == "black") return {0, 0, 0, 0};
  if (name == "red") return {1, 0, 0, 0};
  if (name == "bump") return {0.5, 0.5, 1, 0.5};
  return {0.5, 0.5, 0.5, 0.5};
}

void bind_texture(const ShaderLab& shader, const std::string& name, bool reversed,
                  Sampler& sampler) {
  using enum Picture::Kind;
  const bool grabbed = std::ranges::any_of(shader.passes, [&](const ShaderLab::Pass& pass) {
    return pass.kind == ShaderLab::Pass::Kind::grab && pass.target == name;
  });
  const auto property = shader.properties.find(name);
  if (is_source(name) || grabbed) {
    sampler.picture = {previous};
  } else if (is_among(name, "_CameraOpaqueTexture _CameraColorTexture")) {
    sampler.picture = {input};
  } else if (is_among(name, "_CameraDepthTexture _LastCameraDepthTexture")) {
    sampler.picture = {reversed ? reversed_depth : window_depth};
    sampler.filter = Filter::nearest;
  } else if (name.starts_with("_Camera")) {
    sampler.picture = {missing};
  } else if (property != shader.properties.end()) {
    sampler.picture = {constant, "", default_texel(property->second.texture)};
    sampler.source = formatted("Properties, line {}", property->second.place.line);
    return;
  } else {
    return;
  }
  sampler.source = kUnity;
}

/// A shader whose only texture has a name of its own is given its picture by a script.
void bind_lone_texture(const ShaderLab& shader, Translation& translation) {
  const auto textures = std::ranges::count_if(
      shader.properties, [](const auto& property) { return property.second.numbers.empty(); });
  const auto is_default = [](const auto& sampler) {
    return sampler.second.picture.kind == Picture::Kind::constant;
  };
  if (textures != 1 || !std::ranges::all_of(translation.pass.samplers, is_default)) return;
  for (auto& [name, sampler] : translation.pass.samplers) {
    sampler.picture = {Picture::Kind::previous};
    sampler.source = "the only texture";
  }
}

}  // namespace

Tokens unity_include(const ReadOptions& options, const std::string& name, const Place& place) {
  if (!place.ours) {
    if (auto own = find_include(options, name, place)) return std::move(*own);
  }
  if (const auto stand_in = stand_in_for(name)) {
    if (const auto text = unity_include_files().find(*stand_in)) {
      return lex(*text, "pixref's stand-in " + *stand_in, true);
    }
  }
  // "Assets/..." and "Packages/..." start at the root of the project.
  const std::filesystem::path from = place.location().file;
  std::filesystem::path folder = from.parent_path();
  for (auto above = std::filesystem::absolute(from).lexically_normal().parent_path();
       above.has_relative_path() && (name.starts_with("Assets/") || name.starts_with("Packages/"));
       above = above.parent_path()) {
    folder /= "..";
    if (const auto file = options.try_open((folder / name).lexically_normal())) {
      return lex(file->text, file->path.string());
    }
  }
  if (name.contains("com.unity.") || name.starts_with("Unity")) {
    throw refusal(place, "pixref has no stand-in for Unity's '{}'; give its folder with -I", name);
  }
  throw missing_include(name, place);
}

void yield_to_user(Program& program) {
  std::multimap<std::string, const Declaration*> ours;
  for (const Declaration& one : program.declarations) {
    if (one.place.ours) ours.emplace(one.name, &one);
  }
  std::set<std::string> taken;
  std::set<std::string> repeated;
  for (const Declaration& theirs : program.declarations) {
    if (theirs.place.ours) continue;
    for (auto [it, end] = ours.equal_range(theirs.name); it != end; ++it) {
      const Declaration& mine = *it->second;
      const bool functions = mine.kind == Kind::function && theirs.kind == Kind::function;
      if (mine.kind == Kind::variable && mine.type == theirs.type && theirs.is_uniform() &&
          theirs.initialiser.empty()) {
        repeated.insert(theirs.name);
      } else if (!functions || same_signature(mine, theirs)) {
        taken.insert(theirs.name);
      }
    }
  }
  for (const std::string& name : taken) rename_ours(program, name);
  std::set<std::string> seen;
  std::erase_if(program.declarations, [&](const Declaration& one) {
    return repeated.contains(one.name) && !seen.insert(one.name).second;
  });
}

bool might_be_unitys(const UnknownName& unknown) {
  const std::string& name = unknown.name;
  if (name.empty()) return false;
  const bool capital = name[0] >= 'A' && name[0] <= 'Z';
  return lowercase(name).starts_with("unity") || (capital && name.size() > 3);
}

void supply(const ShaderLab& shader, const Program& program, bool reversed_depth,
            Translation& translation) {
  ShaderPass& pass = translation.pass;
  for (const TextureUse& use : translation.textures) {
    Sampler& sampler = pass.samplers.at(use.name);
    bind_texture(shader, use.texture->name, reversed_depth, sampler);
    if (use.sampler != nullptr) apply_inline_sampler(program, *use.sampler, sampler);
  }
  bind_lone_texture(shader, translation);
  for (const auto& [name, property] : shader.properties) pass.declared.push_back(name);

  for (const Declaration* uniform : translation.uniforms) {
    const std::string& name = uniform->name;
    const auto property = shader.properties.find(name);
    auto supplied = engine_value(name, reversed_depth);
    if (!supplied) supplied = texture_value(name, pass);
    if (property != shader.properties.end() && !property->second.numbers.empty()) {
      pass.values[name] = property_value(property->second, *uniform);
      if (property->second.toggle) pass.booleans.push_back(name);
    } else if (supplied) {
      const bool whole = name == "_WorldSpaceCameraPos";
      pass.values[name] = {whole ? *supplied : fitted(split(*supplied, ';'), *uniform),
                           std::string(kUnity), true};
    } else if (!uniform->initialiser.empty()) {
      translation.notes.push_back(
          formatted("{}: pixref uses the initialiser of '{}', but Unity ignores "
                    "it unless the variable is static",
                    to_string(uniform->place.location()), name));
    }
  }

  // Blit's quad spans 0..1 under its projection. A shader that needs none is given clip space.
  const bool projects =
      std::ranges::any_of(translation.vertex_uniforms, [](const Declaration* one) {
        return is_among(one->name, "unity_MatrixVP glstate_matrix_projection");
      });
  for (auto& [name, attribute] : pass.attributes) {
    if (projects && attribute == Attribute::position) attribute = Attribute::unit_position;
  }
}

}  // namespace pixref::gpu::dialects::hlsl
