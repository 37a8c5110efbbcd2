#include "gpu/dialects/glsl/language.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "gpu/dialects/glsl/readers.h"

namespace pixref::gpu::dialects::glsl {
namespace {

constexpr std::string_view kAllHigh =
    "precision highp float; precision highp int; precision highp sampler2D;";

bool is_precision(const Token& token) {
  return is_one_of(token.text, {"lowp", "mediump", "highp"});
}

/// The fixed-function inputs become ordinary ones, so that they are bound as any other is.
void replace_fixed_function(Unit& unit, Stage stage, ShaderPass& pass) {
  const std::string_view prelude = preludes().at("fixed_function.glsl");
  for (const Item& item : Unit(tokenize(prelude)).items) {
    const std::string& stand_in = item.names.at(0).name.text;
    const std::string original = stand_in.substr(std::string_view("pixref_").size());
    const bool for_vertex = !item.has_qualifier("uniform");
    if ((for_vertex && stage != Stage::vertex) || unit.find(original) != nullptr) continue;
    unit.rename(original, stand_in);
    pass.user_names[stand_in] = original;
  }
  unit.supply(prelude);
}

void modernize(Unit& unit, Stage stage, ShaderPass& pass) {
  unit.rename("attribute", "in");
  unit.rename("varying", stage == Stage::vertex ? "out" : "in");
  constexpr std::array<std::array<std::string_view, 2>, 6> kFunctions = {{
      {"texture2D", "texture"},
      {"texture2DProj", "textureProj"},
      {"texture2DLod", "textureLod"},
      {"texture2DLodEXT", "textureLod"},
      {"texture2DGradEXT", "textureGrad"},
      {"textureCube", "texture"},
  }};
  if (const Item* item = unit.find("texture"); item && item->kind == Item::Kind::variables) {
    rename_reserved(unit, "texture", pass);
    // Processing lets the sampler and the function share the name.
    for (Item& user : unit.items) {
      for (size_t i = 0; i + 1 < user.tokens.size(); ++i) {
        if (user.tokens[i] == "pixref_texture" && user.tokens[i + 1] == "(")
          user.tokens[i].text = "texture";
      }
    }
  }
  for (const auto& [old, now] : kFunctions) {
    if (unit.find(old) == nullptr) unit.rename(old, now);
  }
  if (stage != Stage::fragment || unit.uses("gl_FragColor") == 0) return;
  const auto output = std::ranges::find_if(unit.items, [](const Item& item) {
    return item.kind == Item::Kind::variables && item.has_qualifier("out");
  });
  if (output != unit.items.end()) {  // PixiJS takes either name for the one output.
    unit.rename("gl_FragColor", std::string(output->names[0].name.text));
    return;
  }
  unit.rename("gl_FragColor", "pixref_FragColor");
  unit.prepend("out highp vec4 pixref_FragColor;");
}

/// Only the first draw buffer is judged, and that is gl_FragColor.
void merge_first_draw_buffer(Unit& unit) {
  if (unit.count_runs({"gl_FragData", "[", "0", "]"}) != unit.uses("gl_FragData")) return;
  for (Item& item : unit.items) {
    for (size_t i = 0; i + 3 < item.tokens.size(); ++i) {
      if (item.tokens[i] != "gl_FragData") continue;
      item.tokens[i].text = "gl_FragColor";
      const auto next = item.tokens.begin() + static_cast<ptrdiff_t>(i) + 1;
      item.tokens.erase(next, next + 3);
    }
  }
}

/// WebGL 1 lets a global start from a uniform. GLSL ES does not, so main does the assigning.
void defer_initializers(Unit& unit) {
  Tokens assignments;
  for (Item& item : unit.items) {
    if (item.kind != Item::Kind::variables || !std::ranges::all_of(item.qualifiers, is_precision)) {
      continue;
    }
    const size_t before = assignments.size();
    for (Declarator& name : item.names) {
      if (name.initializer.empty() || !name.array.empty()) continue;
      assignments.insert(assignments.end(), {name.name, {.text = "="}});
      assignments.insert(assignments.end(), name.initializer.begin(), name.initializer.end());
      assignments.push_back({.text = ";"});
      name.initializer.clear();
    }
    if (assignments.size() != before) item.rewrite();
  }
  if (assignments.empty()) return;
  unit.append("void pixref_initialize() {}");
  Tokens& body = unit.items.back().tokens;
  body.insert(body.end() - 1, assignments.begin(), assignments.end());
  unit.wrap_main("pixref_initialize();", "");
}

bool is_needed(const Token& extension, const Language& language) {
  const std::string_view rest = split_directive(extension).second;
  const std::string_view name = trim(rest.substr(0, rest.find(':')));
  if (name.contains("include") || name.contains("line_directive") ||
      name.contains("EGL_image_external")) {
    return false;
  }
  const bool for_webgl1 = is_one_of(name, {"GL_OES_standard_derivatives", "GL_EXT_draw_buffers",
                                           "GL_EXT_shader_texture_lod", "GL_EXT_frag_depth"});
  return !for_webgl1 || (language.es && !language.modern());
}

}  // namespace

std::string Language::name() const { return formatted("GLSL {}{}", es ? "ES " : "", version); }

std::string Language::version_line() const {
  return formatted("#version {}{}\n", version,
                   es && modern()  ? " es"
                   : compatibility ? " compatibility"
                                   : "");
}

std::vector<std::string> Language::macros() const {
  std::vector<std::string> names = {formatted("__VERSION__={}", version)};
  if (es) names.emplace_back("GL_ES");
  if (es || modern()) names.emplace_back("GL_FRAGMENT_PRECISION_HIGH");
  if (!es && version >= 150) names.emplace_back("GL_core_profile");
  if (compatibility) names.emplace_back("GL_compatibility_profile");
  return names;
}

std::optional<Language> declared_language(std::span<const Token> tokens) {
  for (const Token& token : tokens) {
    if (token.kind != Token::Kind::directive) continue;
    const auto [name, rest] = split_directive(token);
    if (name != "version") continue;
    const Tokens words = tokenize(rest);
    const std::string number = words.empty() ? "" : words[0].text;
    const bool es = is_one_of(number, {"100", "300", "310", "320"});
    if (!es && !is_one_of(number, {"110", "120", "130", "140", "150", "330", "400", "410", "420",
                                   "430", "440", "450", "460"})) {
      throw InputError("{}: there is no GLSL version '{}'", to_string(token.location()), rest);
    }
    return Language{std::stoi(number), es, mentions(words, {"compatibility"}), false};
  }
  return std::nullopt;
}

std::vector<Language> likely_languages(std::span<const Token> tokens, bool for_web) {
  const bool es = for_web || mentions(tokens, {"precision", "lowp", "mediump", "highp"});
  const bool modern = std::ranges::any_of(Unit(tokens).items, [](const Item& item) {
    return item.has_qualifier("in") || item.has_qualifier("out");
  });
  const Language es_old{100, true};
  const Language es_new{300, true};
  const Language desktop_old{120};
  const Language desktop_new{330, false, true};
  if (modern)
    return es ? std::vector{es_new, desktop_new} : std::vector{desktop_new, Language{460}};
  if (es) return {es_old, es_new, desktop_old, desktop_new};
  return {desktop_old, es_old, desktop_new};
}

void rename_reserved(Unit& unit, const std::string& name, ShaderPass& pass) {
  if (unit.find_use(name) == nullptr) return;
  unit.rename(name, "pixref_" + name);
  pass.user_names["pixref_" + name] = name;
}

void conform(Unit& unit, Stage stage, const Language& language, const Tokens& extensions,
             ShaderPass& pass) {
  unit.rename("samplerExternalOES", "sampler2D");  // Android's camera and video frames.
  merge_first_draw_buffer(unit);
  if (!language.es) replace_fixed_function(unit, stage, pass);
  if (language.modern() && (language.assumed || !language.es)) modernize(unit, stage, pass);

  const auto is_statement = [](const Item& item) { return item.kind == Item::Kind::precision; };
  if (language.es) {
    defer_initializers(unit);
    // A shader with no precision statement counts on its engine for one.
    unit.prepend(std::ranges::any_of(unit.items, is_statement) ? "precision highp float;"
                                                               : kAllHigh);
  } else if (!language.modern()) {
    std::erase_if(unit.items, is_statement);
    for (Item& item : unit.items) {
      if (std::erase_if(item.tokens, is_precision) > 0 && !item.tokens.empty()) {
        item = Item(std::move(item.tokens));
      }
    }
    std::erase_if(unit.items, [](const Item& item) { return item.tokens.empty(); });
  }

  std::vector<Item> top = {Item(tokenize(language.version_line()))};
  for (const Token& extension : extensions) {
    if (is_needed(extension, language)) top.emplace_back(Tokens{extension});
  }
  unit.items.insert(unit.items.begin(), top.begin(), top.end());
}

Code promoted(const Code& code) {
  Unit unit(tokenize(code));
  unit.rename("lowp", "highp");
  unit.rename("mediump", "highp");
  // GLSL ES 100 itself declares these two as mediump.
  if (unit.uses("gl_FragCoord") > 0) {
    unit.rename("gl_FragCoord", "pixref_high_coord");
    unit.prepend("vec4 pixref_high_coord;");
    unit.wrap_main("pixref_high_coord = gl_FragCoord;", "");
  }
  if (unit.uses("gl_FragColor") > 0) {
    unit.rename("gl_FragColor", "pixref_high_color");
    unit.prepend("vec4 pixref_high_color;");
    unit.wrap_main("", "gl_FragColor = pixref_high_color;");
  }
  unit.prepend(kAllHigh);
  Code result = unit.code();
  result.translated = code.translated;
  return result;
}

bool has_reduced_precision(const Code& code) {
  const Tokens tokens = tokenize(code);
  // Samplers are lowp unless declared otherwise.
  return mentions(tokens, {"lowp", "mediump"}) ||
         (mentions(tokens, {"sampler2D"}) && !to_text(tokens).contains("highp sampler2D"));
}

}  // namespace pixref::gpu::dialects::glsl
