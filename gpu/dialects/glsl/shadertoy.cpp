#include "core/error.h"
#include "gpu/dialects/glsl/assemble.h"
#include "gpu/dialects/glsl/readers.h"

namespace pixref::gpu::dialects::glsl {
namespace {

void supply_values(ShaderPass& pass) {
  const auto supply = [&](const char* name, std::string expression) {
    pass.values[name] = {std::move(expression), "supplied by Shadertoy", true};
  };
  supply("iTimeDelta", "1/60");
  supply("iFrameRate", "60");
  supply("iFrame", "floor(60*time)");
  supply("iChannelTime", "time, time, time, time");
  supply("iChannelResolution",
         "iChannel0.width, iChannel0.height, 1, iChannel1.width, iChannel1.height, 1, "
         "iChannel2.width, iChannel2.height, 1, iChannel3.width, iChannel3.height, 1");
  supply("iMouse", "0, 0, 0, 0");
  supply("iDate", "2000, 0, 1, time");
  supply("iSampleRate", "44100");
  supply("pixref_offset", "offset.x, offset.y");
  supply("pixref_last", "last");
  for (const char* channel : {"iChannel0", "iChannel1", "iChannel2", "iChannel3"}) {
    pass.samplers[channel] = {};
  }
}

void prepare(Unit& unit, Stage /*stage*/, ShaderPass& pass) {
  if (const Item* entry = unit.find("mainImage"); entry && entry->kind == Item::Kind::function) {
    const std::span<const Token> from_name =
        std::span(entry->tokens).subspan(entry->qualifiers.size() + 2);
    if (split_at_commas(from_name.subspan(1, closing_bracket(from_name, 0) - 1)).size() != 2) {
      throw CannotJudge("{}: this mainImage is not Shadertoy's, which takes (out vec4, in vec2)",
                        to_string(entry->type.location()));
    }
  }
  const std::string_view prelude = preludes().at("shadertoy.glsl");
  unit.items.push_back(Unit(tokenize(prelude)).items.back());  // Its main.
  unit.supply(prelude);
  supply_values(pass);
}

}  // namespace

bool is_shadertoy(const SourceFile& file) {
  if (!file.text.contains("mainImage")) return false;
  const Tokens tokens = tokenize(file.text);
  return mentions(tokens, {"mainImage"}) && !mentions(tokens, {"main"});
}

ShaderFile read_shadertoy(const SourceFile& file, const ReadOptions& options) {
  // Programs that borrow the dialect, such as terminals and players, compile it as desktop GLSL.
  const Recipe recipe{.fragment = to_code(file),
                      .languages = {Language{300, true}, Language{330}, Language{460}},
                      .defines = {"HW_PERFORMANCE=1"},
                      .includer = file_includer(options),
                      .output = options.entry == "mainImage" ? "" : options.entry,
                      .prepare = prepare};
  ShaderFile result = assemble(recipe, file, options);
  result.dialect = "Shadertoy";
  result.notes.emplace_back("the last pass is opaque, as Shadertoy's Image tab is");
  return result;
}

}  // namespace pixref::gpu::dialects::glsl
