#include <algorithm>

#include "core/text.h"
#include "gpu/dialects/glsl/assemble.h"
#include "gpu/dialects/glsl/readers.h"

namespace pixref::gpu::dialects::glsl {
namespace {

enum class Engine { none, raylib, three, pixi };

Engine engine_of(const Tokens& tokens, bool versioned) {
  if (mentions(tokens, {"colDiffuse", "fragTexCoord", "vertexPosition"}) &&
      mentions(tokens, {"texture0", "mvp"})) {
    return Engine::raylib;
  }
  if (versioned) return Engine::none;
  if (mentions(tokens, {"vTextureCoord"}) && mentions(tokens, {"uSampler", "uTexture"})) {
    return Engine::pixi;
  }
  const bool undeclared_matrix =
      mentions(tokens, {"modelViewMatrix"}) && Unit(tokens).find("modelViewMatrix") == nullptr;
  const bool chunk = std::ranges::any_of(tokens, [](const Token& token) {
    return token.text.starts_with("#include <") && !token.text.contains('.');
  });
  return mentions(tokens, {"tDiffuse"}) || undeclared_matrix || chunk ? Engine::three
                                                                      : Engine::none;
}

bool tests_macro(const Tokens& tokens, std::string_view macro) {
  return std::ranges::any_of(tokens, [&](const Token& token) {
    if (token.kind != Token::Kind::directive) return false;
    const auto [name, rest] = split_directive(token);
    return name.contains("if") && mentions(tokenize(rest), {macro});
  });
}

Stage stage_of(const SourceFile& file, const Tokens& tokens) {
  const std::string extension = lowercase(file.path.extension().string());
  if (extension == ".comp" || mentions(tokens, {"local_size_x"})) return Stage::compute;
  if (is_one_of(extension, {".vert", ".vs", ".vsh"}) || mentions(tokens, {"gl_Position"})) {
    return Stage::vertex;
  }
  return Stage::fragment;
}

/// A filter's quad spans 0..1 and is placed in pixels, where its vertex stage asks for the frame.
void prepare_pixi(Unit& unit, Stage stage, ShaderPass& pass) {
  if (stage == Stage::fragment) {
    const auto is_statement = [](const Item& item) { return item.kind == Item::Kind::precision; };
    if (std::ranges::none_of(unit.items, is_statement)) unit.prepend("precision mediump float;");
  } else if (unit.uses("outputFrame") + unit.uses("uOutputFrame") > 0) {
    pass.attributes["aPosition"] = pass.attributes["aVertexPosition"] = Attribute::unit_position;
    pass.values["projectionMatrix"] = {"2/width, 0, 0, 0, 2/height, 0, -1, -1, 1",
                                       "supplied by PixiJS", true};
  }
}

}  // namespace

ShaderFile read_glsl(const SourceFile& file, const ReadOptions& options) {
  const Code code = to_code(file);
  Tokens tokens = tokenize(code);
  Recipe recipe{.includer = file_includer(options), .output = options.entry};
  const Stage stage = stage_of(file, tokens);
  if (tests_macro(tokens, "VERTEX") && tests_macro(tokens, "FRAGMENT")) {
    recipe.vertex = recipe.fragment = code;
    recipe.stage_macros = true;
  } else if (stage == Stage::fragment) {
    recipe.fragment = code;
    recipe.vertex = find_vertex_stage(file, options);
    const Tokens more = tokenize(recipe.vertex);
    tokens.insert(tokens.end(), more.begin(), more.end());
  } else {
    (stage == Stage::vertex ? recipe.vertex : recipe.compute) = code;
  }

  const std::optional<Language> declared = declared_language(tokens);
  const Engine engine = engine_of(tokens, declared.has_value());
  recipe.languages = declared                  ? std::vector{*declared}
                     : stage == Stage::compute ? std::vector{Language{430}}
                                               : likely_languages(tokens, engine == Engine::pixi);
  if (engine == Engine::three) follow_three(recipe, options);
  if (engine == Engine::pixi) recipe.prepare = prepare_pixi;

  ShaderFile result = assemble(recipe, file, options);
  constexpr std::array kNames = {"", "raylib", "three.js", "PixiJS"};
  result.dialect = kNames.at(static_cast<size_t>(engine));
  if (engine == Engine::pixi) {
    result.origin = Origin::top_left;
    result.premultiplied_alpha = true;
  }
  if (!declared)
    result.notes.emplace_back("there is no #version line, so the language is inferred");
  return result;
}

}  // namespace pixref::gpu::dialects::glsl
