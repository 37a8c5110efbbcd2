// From a ShaderLab file's passes to GLSL: keywords, #pragma lines, surface shaders and UsePass.

#include <algorithm>

#include "core/text.h"
#include "gpu/dialects/hlsl/preprocessor.h"
#include "gpu/dialects/hlsl/readers.h"
#include "gpu/dialects/hlsl/unity/engine.h"

namespace pixref::gpu::dialects::hlsl {
namespace {

namespace fs = std::filesystem;
using Pass = ShaderLab::Pass;
using KeywordSets = std::vector<std::vector<std::string>>;

/// Adds the set that `#pragma multi_compile A B` or `shader_feature` declares, if it is new.
void add_keywords(TokenSpan pragma, KeywordSets& sets) {
  const std::string& kind = token_at(pragma, 0).text;
  const bool feature = kind.starts_with("shader_feature");
  if (!feature && !kind.starts_with("multi_compile")) return;
  std::vector<std::string> set;
  for (const Token& word : pragma.subspan(1)) {
    if (word.is_word())
      set.push_back(word.text.find_first_not_of('_') == std::string::npos ? "" : word.text);
  }
  if (feature && set.size() == 1) set.insert(set.begin(), "");
  if (!set.empty() && std::ranges::count(sets, set) == 0) sets.push_back(std::move(set));
}

/// Keywords hold for the whole program, wherever it declares them.
KeywordSets declared_keywords(const Pass& pass) {
  KeywordSets sets;
  for (const TokenSpan block : pass.code) {
    for (auto it = block.begin(); it != block.end(); ++it) {
      if (it->text.starts_with("SHADER_STAGE_")) {
        throw refusal(it->place, "code that differs by {} is not supported", it->text);
      }
      if (*it != "pragma") continue;
      add_keywords({it + 1, std::ranges::find_if(it + 1, block.end(), &Token::starts_line)}, sets);
    }
  }
  return sets;
}

/// That of -D, or else of a property's default, or else the first.
std::string chosen_keyword(const std::vector<std::string>& set, const ShaderLab& shader,
                           const ReadOptions& options) {
  const auto in_set = [&](const std::string& name) {
    return !name.empty() && std::ranges::count(set, name) > 0;
  };
  for (const std::string& definition : options.defines) {
    if (in_set(definition.substr(0, definition.find('=')))) return "";
  }
  for (const auto& [name, property] : shader.properties) {
    if (in_set(property.keyword)) return property.keyword;
  }
  return std::ranges::count(set, "") > 0 ? "" : set[0];
}

Preprocessor preprocess(const ShaderLab& shader, const Pass& pass, const KeywordSets& keywords,
                        const ReadOptions& options) {
  Preprocessor preprocessor([&options](const std::string& name, const Place& place) {
    return unity_include(options, name, place);
  });
  const auto include = [&](std::string_view stand_in) {
    preprocessor.feed(lex_at(formatted("#include \"pixref/{}\"", stand_in), {nullptr, 0, true}));
  };
  include("platform.hlsl");
  for (const auto& set : keywords) {
    const std::string keyword = chosen_keyword(set, shader, options);
    if (!keyword.empty()) preprocessor.define(keyword);
  }
  for (const std::string& definition : options.defines) preprocessor.define(definition);
  if (pass.cg) include("cg_support.hlsl");
  const Tokens& program = pass.code.back();
  const auto surface = std::ranges::adjacent_find(
      program, [](const Token& a, const Token& b) { return a == "pragma" && b == "surface"; });
  if (surface != program.end()) include("cg.hlsl");
  for (const Tokens& block : pass.code) preprocessor.feed(block);
  return preprocessor;
}

/// Adds a vertex stage that calls the `vertex:` function of `#pragma surface`, as Unity's does.
Call add_surface_stage(const Tokens& pragma, Program& program) {
  const Place& place = pragma[0].place;
  const auto option = std::ranges::adjacent_find(
      pragma, [](const Token& a, const Token& b) { return a == "vertex" && b == ":"; });
  if (pragma.end() - option < 3) {
    throw refusal(place,
                  "of a surface shader only the vertex: function can be run, and this has none");
  }
  const Declaration* function = program.find(option[2].text, Declaration::Kind::function);
  if (function == nullptr || function->fields.empty()) {
    throw fault(place, "there is no function '{}' that takes a vertex", option[2].text);
  }
  const bool custom = function->fields.size() > 1;
  const std::string code = formatted(
      "float4 pixref_surface({} v) : SV_POSITION {{ {} {}(v{}); return "
      "UnityObjectToClipPos(v.vertex); }}",
      function->fields[0].type, custom ? function->fields[1].type + " custom;" : "", function->name,
      custom ? ", custom" : "");
  program.declarations.push_back(parse_program(lex_at(code, place)).declarations.at(0));
  return {"pixref_surface", place};
}

Stages stages_of(const std::vector<Tokens>& pragmas, const Pass& pass, Program& program) {
  Stages stages{.origin = Origin::bottom_left};
  for (const Tokens& pragma : pragmas) {
    const Call call{token_at(pragma, 1).text, pragma[0].place};
    if (pragma[0] == "vertex") stages.vertex = call;
    if (pragma[0] == "fragment") stages.fragment = call;
    if (pragma[0].is_any({"geometry", "hull", "domain"})) {
      throw refusal(call.place, "only vertex and fragment shaders are supported");
    }
    if (pragma[0] == "surface")
      return {add_surface_stage(pragma, program), {}, stages.model, stages.origin};
  }
  if (!stages.vertex || !stages.fragment) {
    throw fault(pass.place, "this pass needs both #pragma vertex and #pragma fragment");
  }
  return stages;
}

class Reader {
 public:
  Reader(const SourceFile& file, const ReadOptions& options)
      : file_(file), options_(options), shader_(parse_shaderlab(file)) {}

  ShaderFile run() {
    for (const Pass& pass : shader_.passes) result_.pass_names.push_back(pass.name);
    for (const int index : options_.chosen_passes(file_, static_cast<int>(shader_.passes.size()))) {
      const Pass& pass = shader_.passes[index];
      if (pass.kind == Pass::Kind::grab) continue;
      if (pass.kind == Pass::Kind::other_purpose && options_.passes.empty()) continue;
      add(pass.kind == Pass::Kind::borrowed ? borrow(pass) : pass);
    }
    if (result_.passes.empty())
      throw CannotJudge("{}: no chosen pass draws a picture", file_.path.string());
    return std::move(result_);
  }

 private:
  /// The pass that UsePass names, from a file beside this one or in a folder given with -I.
  Pass borrow(const Pass& use) const {
    const std::string wanted = use.target.substr(0, use.target.rfind('/'));
    std::vector<fs::path> folders = {file_.path.has_parent_path() ? file_.path.parent_path() : "."};
    for (const IncludePath& path : options_.include_paths) folders.push_back(path.folder);
    for (const fs::path& folder : folders) {
      std::error_code error;
      for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        if (lowercase(entry.path().extension().string()) != ".shader") continue;
        const auto other = options_.try_open(entry.path());
        if (!other || shaderlab_name(other->text) != wanted) continue;
        for (Pass& pass : parse_shaderlab(*other).passes) {
          if (lowercase(pass.name) == lowercase(use.name) && !pass.code.empty())
            return std::move(pass);
        }
      }
    }
    throw refusal(use.place, "cannot find the pass \"{}\"; give its shader's folder with -I",
                  use.target);
  }

  void add(const Pass& pass) {
    if (pass.code.empty()) throw refusal(pass.place, "a pass with no program is not supported");
    KeywordSets keywords = declared_keywords(pass);
    Preprocessor preprocessor = preprocess(shader_, pass, keywords, options_);
    const size_t own = keywords.size();
    for (const Tokens& pragma : preprocessor.pragmas()) add_keywords(pragma, keywords);
    if (keywords.size() > own) preprocessor = preprocess(shader_, pass, keywords, options_);
    for (const auto& set : keywords) {
      if (std::ranges::count(result_.keywords, set) == 0) result_.keywords.push_back(set);
    }

    Program program = parse_program(preprocessor.output());
    yield_to_user(program);
    const Stages stages = stages_of(preprocessor.pragmas(), pass, program);
    Translation translation = translate_or_refuse(program, stages);
    supply(shader_, program, preprocessor.holds("UNITY_REVERSED_Z + 0"), translation);
    translation.pass.name = pass.name;
    translation.pass.blend = pass.blend;
    if (pass.stencil) translation.notes.emplace_back("the stencil test is taken to pass");
    add_pass(result_, std::move(translation));
  }

  static Translation translate_or_refuse(const Program& program, const Stages& stages) {
    try {
      return translate(program, stages);
    } catch (const UnknownName& unknown) {
      if (!might_be_unitys(unknown)) throw;
      throw refusal(unknown.place,
                    "neither the shader nor pixref's stand-ins for Unity's includes "
                    "have {}'{}'; if it is Unity's, give the real includes with -I",
                    unknown.called ? "this form of " : "", unknown.name);
    }
  }

  const SourceFile& file_;
  const ReadOptions& options_;
  ShaderLab shader_;
  ShaderFile result_{"Unity ShaderLab", Origin::bottom_left};
};

}  // namespace

bool is_shaderlab(const SourceFile& file) { return shaderlab_name(file.text).has_value(); }

ShaderFile read_shaderlab(const SourceFile& file, const ReadOptions& options) {
  if (!options.entry.empty() || !options.vertex.empty()) {
    throw InputError("{} names its own entry points; choose among its passes with --pass",
                     file.path.string());
  }
  return Reader(file, options).run();
}

}  // namespace pixref::gpu::dialects::hlsl
