#include "gpu/dialects/glsl/assemble.h"

#include <algorithm>

#include "core/error.h"
#include "gpu/dialects/glsl/interface.h"

namespace pixref::gpu::dialects::glsl {
namespace {

void refuse_vulkan(const Unit& unit) {
  for (const Item& item : unit.items) {
    if (mentions(item.qualifiers, {"set", "push_constant", "constant_id"})) {
      throw CannotJudge(
          "{}: this is GLSL for Vulkan, which is not supported; `spirv-cross` turns "
          "its SPIR-V into GLSL for OpenGL",
          to_string(item.tokens[0].location()));
    }
  }
}

class Assembler {
 public:
  Assembler(const Recipe& recipe, const ReadOptions& options)
      : recipe_(recipe), options_(options) {}

  ShaderPass build(const Language& language) {
    ShaderPass pass{.es = language.es, .language = language.name()};
    if (!recipe_.compute.empty()) {
      Unit compute = read(recipe_.compute, Stage::compute, language, pass);
      choose_image(compute, recipe_.output, pass);
      pass.compute = compute.code();
      return pass;
    }
    std::optional<Unit> vertex;
    if (!recipe_.vertex.empty()) {
      const Language own = declared_language(tokenize(recipe_.vertex)).value_or(language);
      vertex = read(recipe_.vertex, Stage::vertex, own, pass);
      describe_attributes(*vertex, pass);
    }
    if (!recipe_.fragment.empty()) {
      Unit fragment = read(recipe_.fragment, Stage::fragment, language, pass);
      choose_output(fragment, recipe_.output);
      if (vertex) {
        match_varyings(*vertex, fragment, pass);
      } else {
        vertex = make_vertex_stage(fragment, language, pass);
      }
      pass.fragment = fragment.code();
    }
    pass.vertex = vertex->code();
    return pass;
  }

  const std::set<std::string>& keywords() const { return keywords_; }

 private:
  Unit read(const Code& code, Stage stage, const Language& language, ShaderPass& pass) {
    std::vector<std::string> defines = language.macros();
    if (recipe_.stage_macros) defines.emplace_back(stage == Stage::vertex ? "VERTEX" : "FRAGMENT");
    defines.insert(defines.end(), recipe_.defines.begin(), recipe_.defines.end());
    defines.insert(defines.end(), options_.defines.begin(), options_.defines.end());
    Preprocessed source = preprocess(code, defines, recipe_.includer);
    source.keywords.erase("VERTEX");
    source.keywords.erase("FRAGMENT");
    keywords_.merge(source.keywords);

    Unit unit(source.tokens);
    refuse_vulkan(unit);
    if (recipe_.prepare) recipe_.prepare(unit, stage, pass);
    if (unit.uses("main") == 0) {
      throw InputError("{} has no main function, nor the entry point of any other dialect",
                       code.locate(1).file);
    }
    conform(unit, stage, language, source.extensions, pass);
    describe_uniforms(unit, pass);
    pass.compatibility |= !language.es && (language.compatibility || language.version < 150);
    return unit;
  }

  const Recipe& recipe_;
  const ReadOptions& options_;
  std::set<std::string> keywords_;
};

}  // namespace

ShaderFile assemble(const Recipe& recipe, const SourceFile& file, const ReadOptions& options) {
  Assembler assembler(recipe, options);
  ShaderPass pass = assembler.build(recipe.languages.front());
  ShaderFile result;
  for (const std::string& keyword : assembler.keywords()) result.keywords.push_back({"", keyword});

  ShaderPass* last = &pass;
  for (const Language& language : std::span(recipe.languages).subspan(1)) {
    try {
      auto next = std::make_shared<ShaderPass>(assembler.build(language));
      last->otherwise = next;
      last = next.get();
    } catch (const InputError&) {
      continue;  // The file rules this language out, as with an #error.
    }
  }
  result.passes.assign(options.chosen_passes(file, 1).size(), pass);
  return result;
}

Code find_vertex_stage(const SourceFile& fragment, const ReadOptions& options) {
  if (!options.vertex.empty()) return to_code(options.open(options.vertex));

  constexpr std::array<std::array<std::string_view, 2>, 9> kPairs = {{{"fragment", "vertex"},
                                                                      {"Fragment", "Vertex"},
                                                                      {"frag", "vert"},
                                                                      {"Frag", "Vert"},
                                                                      {"FRAG", "VERT"},
                                                                      {".fs", ".vs"},
                                                                      {".FS", ".VS"},
                                                                      {"_fs.", "_vs."},
                                                                      {".fp", ".vp"}}};
  const std::string name = fragment.path.filename().string();
  std::vector<std::string> siblings;
  for (const auto& [from, to] : kPairs) {
    const size_t at = name.rfind(from);
    if (at != std::string::npos) siblings.push_back(std::string(name).replace(at, from.size(), to));
  }
  for (const char* extension : {".vert", ".vs", ".vsh"}) {
    siblings.push_back(fragment.path.stem().string() + extension);
  }
  for (const std::string& sibling : siblings) {
    if (sibling == name) continue;
    if (const auto file = options.try_open(fragment.path.parent_path() / sibling)) {
      return to_code(*file);
    }
  }
  return {};
}

}  // namespace pixref::gpu::dialects::glsl
