#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "gpu/dialects/glsl/assemble.h"
#include "gpu/dialects/glsl/readers.h"

namespace pixref::gpu::dialects::glsl {
namespace {

namespace fs = std::filesystem;

/// Free names in Godot's language that GLSL keeps for itself.
constexpr std::array kReserved = {
    "active",   "asm",      "attribute", "buffer",    "cast",    "centroid",  "class",
    "coherent", "common",   "double",    "enum",      "extern",  "external",  "filter",
    "fixed",    "goto",     "half",      "inline",    "input",   "interface", "invariant",
    "layout",   "long",     "main",      "namespace", "noise1",  "noise2",    "noise3",
    "noise4",   "output",   "packed",    "partition", "patch",   "precise",   "public",
    "readonly", "resource", "restrict",  "sample",    "shared",  "short",     "sizeof",
    "static",   "superp",   "template",  "this",      "typedef", "union",     "unsigned",
    "using",    "volatile", "writeonly"};

/// res:// is the folder of project.godot, which is some folder above the shader.
Includer project_includer(const ReadOptions& options) {
  return [&options](const std::string& name, const Location& from) -> std::optional<Code> {
    constexpr std::string_view kRoot = "res://";
    const Includer plain = file_includer(options);
    if (auto code = plain(name, from); code || !name.starts_with(kRoot)) return code;
    const std::string rest = name.substr(kRoot.size());
    fs::path up;
    for ([[maybe_unused]] const fs::path& level : fs::absolute(from.file).parent_path()) {
      if (auto code = plain((up / rest).string(), from)) return code;
      up /= "..";
    }
    return std::nullopt;
  };
}

void refuse_unsupported(const Unit& unit) {
  for (const Item& item : unit.items) {
    if (item.type == "shader_type" && !mentions(item.tokens, {"canvas_item"})) {
      throw CannotJudge("{}: only canvas_item shaders are supported, not {}",
                        to_string(item.type.location()), item.tokens[1].text);
    }
  }
  const auto refuse = [&](std::initializer_list<std::string_view> names, std::string_view why) {
    for (const std::string_view name : names) {
      const Token* use = unit.find_use(name);
      if (use == nullptr || unit.find(name) != nullptr) continue;
      throw CannotJudge("{}: {} {}", to_string(use->location()), name, why);
    }
  };
  refuse({"SCREEN_TEXTURE", "MODULATE", "hint_color", "hint_albedo", "hint_black", "hint_white"},
         "belongs to Godot 3; only Godot 4 is supported");
  refuse({"NORMAL_TEXTURE", "SPECULAR_SHININESS", "SPECULAR_SHININESS_TEXTURE", "POINT_COORD",
          "SHADOW_VERTEX", "LIGHT_VERTEX", "VERTEX_ID", "CUSTOM0", "CUSTOM1", "texture_sdf",
          "texture_sdf_normal", "sdf_to_screen_uv", "screen_uv_to_sdf"},
         "needs a scene, which a full-screen pass does not have");
}

Sampler sampler_for(const Declarator& declared) {
  const auto hinted = [&](std::initializer_list<std::string_view> hints) {
    return mentions(declared.hints, hints);
  };
  Sampler sampler{.source = to_string(declared.name.location())};
  const auto constant = [](Rgba color) { return Picture{Picture::Kind::constant, "", color}; };
  if (hinted({"hint_screen_texture"})) sampler.picture.kind = Picture::Kind::previous;
  if (hinted({"hint_default_white"})) sampler.picture = constant({1, 1, 1, 1});
  if (hinted({"hint_default_black"})) sampler.picture = constant({0, 0, 0, 1});
  if (hinted({"hint_default_transparent"})) sampler.picture = constant({0, 0, 0, 0});
  for (const Token& hint : declared.hints) {
    if (hint.text.starts_with("filter_nearest")) sampler.filter = Filter::nearest;
    if (hint.text.starts_with("filter_linear")) sampler.filter = Filter::linear;
  }
  if (hinted({"repeat_enable"})) sampler.edge = Edge::repeat;
  if (hinted({"repeat_disable"})) sampler.edge = Edge::clamp;
  return sampler;
}

std::optional<std::array<double, 2>> range_of(const Tokens& hints) {
  if (hints.size() < 3 || hints[0] != "hint_range") return std::nullopt;
  const auto pieces = split_at_commas(std::span(hints).subspan(2, closing_bracket(hints, 1) - 2));
  std::vector<double> bounds;
  for (const std::span<const Token> piece : pieces) {
    std::string text = to_text(piece);
    std::erase(text, ' ');
    if (const std::optional<double> bound = parse_number(text)) bounds.push_back(*bound);
  }
  if (bounds.size() < 2) return std::nullopt;
  return std::array{bounds[0], bounds[1]};
}

/// Turns each uniform into GLSL's form, and notes what its hints say.
void read_uniforms(Unit& unit, ShaderPass& pass) {
  for (Item& item : unit.items) {
    if (item.tokens.size() > 2 && item.tokens[1] == "uniform") {  // After `global` or `instance`.
      item = Item(Tokens(item.tokens.begin() + 1, item.tokens.end()));
    }
    if (item.kind != Item::Kind::variables || !item.has_qualifier("uniform")) continue;
    const Declarator& declared = item.names[0];
    const auto renamed = pass.user_names.find(declared.name.text);
    const std::string& name =
        renamed == pass.user_names.end() ? declared.name.text : renamed->second;
    if (item.type.text.contains("sampler")) {
      pass.samplers[name] = sampler_for(declared);
    } else if (!declared.initializer.empty()) {
      pass.values[name] = {"", to_string(declared.name.location()), false,
                           range_of(declared.hints)};
    }
    item.rewrite();
  }
}

void supply_values(const Unit& unit, Stage stage, ShaderPass& pass) {
  constexpr std::string_view kSource = "supplied by Godot";
  const auto supply = [&](const char* name, std::string expression) {
    pass.values[name] = {std::move(expression), std::string(kSource), true};
  };
  supply("TIME", "time");
  supply("TEXTURE_PIXEL_SIZE", "1/source.width, 1/source.height");
  supply("SCREEN_PIXEL_SIZE", "1/width, 1/height");
  supply("SCREEN_MATRIX", "2/width, 0, 0, 0, 0, 2/height, 0, 0, 0, 0, 1, 0, -1, -1, 0, 1");
  supply("pixref_size", "width, height");
  supply("pixref_offset", "offset.x, offset.y");
  pass.attributes["pixref_corner"] = Attribute::unit_position;
  if (stage != Stage::fragment) return;

  // A shader that reads the screen goes on a ColorRect, whose own texture is white.
  const bool reads_screen = std::ranges::any_of(pass.samplers, [](const auto& entry) {
    return entry.second.picture.kind == Picture::Kind::previous;
  });
  const bool white = reads_screen && unit.uses("TEXTURE") == 0;
  pass.samplers["TEXTURE"] = {
      white ? Picture{Picture::Kind::constant, "", {1, 1, 1, 1}} : Picture{Picture::Kind::previous},
      std::string(kSource)};
}

void prepare(Unit& unit, Stage stage, ShaderPass& pass) {
  const auto declares = [](const Item& item, std::string_view function) {
    return item.kind == Item::Kind::function && item.names[0].name == function;
  };
  std::erase_if(unit.items, [&](const Item& item) {
    return declares(item, "light") ||
           is_one_of(item.tokens[0].text, {"render_mode", "group_uniforms"});
  });
  refuse_unsupported(unit);
  std::erase_if(unit.items, [](const Item& item) { return item.type == "shader_type"; });
  for (const char* name : kReserved) rename_reserved(unit, name, pass);
  read_uniforms(unit, pass);

  // A varying that vertex() leaves alone carries a value from fragment() to light().
  const Item* vertex = unit.find("vertex");
  for (Item& item : unit.items) {
    if (item.kind != Item::Kind::variables || !item.has_qualifier("varying")) continue;
    const bool interpolated = vertex && mentions(vertex->tokens, {item.names[0].name.text});
    item.qualifiers = tokenize(!interpolated                ? ""
                               : item.has_qualifier("flat") ? "flat varying"
                                                            : "varying");
    item.rewrite();
  }

  supply_values(unit, stage, pass);
  const std::string_view entry = stage == Stage::vertex ? "vertex" : "fragment";
  if (unit.find(entry) == nullptr) unit.append(formatted("void {}() {{}}", entry));
  unit.append(preludes().at(stage == Stage::vertex ? "godot.vert" : "godot.frag"));
  unit.drop_unreachable();
  unit.supply(preludes().at("godot.glsl"));
}

}  // namespace

bool is_godot(const SourceFile& file) {
  return file.text.contains("shader_type") && mentions(tokenize(file.text), {"shader_type"});
}

ShaderFile read_godot(const SourceFile& file, const ReadOptions& options) {
  Code code;
  code.append(
      "#extension GL_ARB_shading_language_420pack : enable\n"
      "#extension GL_ARB_shading_language_packing : enable\n"
      "#extension GL_ARB_gpu_shader5 : enable\n",
      {file.path.string()});
  code.append(to_code(file));
  const Recipe recipe{.vertex = code,
                      .fragment = code,
                      .languages = {Language{330}},
                      .includer = project_includer(options),
                      .output = options.entry == "fragment" ? "" : options.entry,
                      .prepare = prepare};
  ShaderFile result = assemble(recipe, file, options);
  result.dialect = "Godot canvas_item";
  result.origin = Origin::top_left;
  result.notes.emplace_back("COLOR is judged as fragment() leaves it, before blending and light()");
  return result;
}

}  // namespace pixref::gpu::dialects::glsl
