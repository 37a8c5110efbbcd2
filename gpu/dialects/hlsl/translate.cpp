#include "gpu/dialects/hlsl/translate.h"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "core/embedded.h"
#include "core/text.h"

namespace pixref::gpu::dialects::hlsl {

EmbeddedFiles vertex_files();

namespace {

using Kind = Declaration::Kind;

constexpr std::string_view kUniformPrefix = "pixref_uniform_";

template <class T>
void add_once(std::vector<T>& list, const T& item) {
  if (std::ranges::find(list, item) == list.end()) list.push_back(item);
}

bool is_constant(const Variable& variable) {
  const bool settable = variable.is("uniform") || variable.is("extern");
  return variable.is("const") && !variable.initialiser.empty() && !settable;
}

/// The declarations that `code` names, and those that they name, in the program's order.
std::set<const Declaration*> reachable(const Program& program, const Tokens& code) {
  std::multimap<std::string_view, const Declaration*> by_name;
  for (const Declaration& one : program.declarations) by_name.emplace(one.name, &one);
  std::set<const Declaration*> found;
  for (std::vector<TokenSpan> pending = {code}; !pending.empty();) {
    const TokenSpan tokens = pending.back();
    pending.pop_back();
    for (size_t i = 0; i < tokens.size(); ++i) {
      if (!tokens[i].is_word() || token_at(tokens, i - 1) == ".") continue;
      for (auto [it, end] = by_name.equal_range(tokens[i].text); it != end; ++it) {
        const Declaration& one = *it->second;
        if (one.kind == Kind::function && token_at(tokens, i + 1) != "(") continue;
        if (!found.insert(&one).second) continue;
        pending.insert(pending.end(), {one.tokens, one.full_type, one.dimensions, one.initialiser});
      }
    }
  }
  return found;
}

/// An array's dimensions, with the length that `[]` leaves to the initialiser filled in.
Tokens sized(const Variable& array) {
  if (array.dimensions.size() != 2 || token_at(array.initialiser, 0) != "{")
    return array.dimensions;
  const TokenSpan list = Cursor(array.initialiser).group("{");
  const bool flat =
      std::ranges::none_of(list, [](const Token& t) { return t.is_word() || t == "{"; });
  const size_t each = flat ? shape_of(array.type).value_or(Shape{}).components() : 1;
  return lex_at(formatted("[{}]", split_list(list).size() / each), array.place);
}

void declare(Tokens& code, std::string_view storage, const Variable& variable,
             const std::string& name, TokenSpan value = {}) {
  append(code, lex_at(storage, variable.place));
  append(code, variable.full_type);
  append(code, lex_at(name, variable.place));
  append(code, value.empty() ? sized(variable) : variable.dimensions);
  if (!value.empty()) append(code, lex_at("=", variable.place));
  append(code, value);
  append(code, lex_at(";", variable.place));
}

void declare_variable(Tokens& code, const Program& program, const Variable& variable) {
  if (variable.type.contains("Buffer") || variable.type.starts_with("RW")) {
    if (program.find(variable.type, Kind::structure) == nullptr) {
      throw refusal(variable.place, "'{}' is a {}; only 2-D textures and uniforms can be bound",
                    variable.name, variable.type);
    }
  }
  if (variable.is_sampler() || variable.is_texture()) {
    declare(code, "", variable, variable.name);
  } else if (!variable.is_uniform() || is_constant(variable)) {
    declare(code, variable.is("const") ? "static const" : "static", variable, variable.name,
            variable.initialiser);
  } else {
    if (!variable.initialiser.empty()) {
      declare(code, "static", variable, std::string(kConstantPrefix) + variable.name,
              variable.initialiser);
    }
    // Older shaders assign to their uniforms, so the code gets a copy. Arrays are too costly to
    // copy.
    const std::string source = std::string(kUniformPrefix) + variable.name;
    if (!variable.dimensions.empty()) return declare(code, "", variable, variable.name);
    declare(code, "", variable, source);
    declare(code, "static", variable, variable.name, lex_at(source, variable.place));
  }
}

Tokens assemble(const Program& program, const Tokens& entry) {
  Tokens code;
  for (const Declaration* one : reachable(program, entry)) {
    if (one->kind == Kind::variable) declare_variable(code, program, *one);
    if (one->kind == Kind::alias) declare(code, "typedef", *one, one->name);
    append(code, one->tokens);
  }
  append(code, entry);
  return code;
}

/// The value, in lower case, of the first of these states that is set.
std::optional<std::string> setting(const Variable& sampler,
                                   std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    const auto found = sampler.states.find(name);
    if (found != sampler.states.end()) return lowercase(to_text(found->second.value));
  }
  return std::nullopt;
}

std::optional<Filter> declared_filter(const Variable& sampler) {
  const auto magnify = setting(sampler, {"magfilter", "filter", "minfilter"});
  if (!magnify) return std::nullopt;
  // Direct3D 10 has one name for all three filters, such as MIN_MAG_POINT_MIP_LINEAR.
  const size_t start = magnify->contains("mag") ? magnify->find("mag") : 0;
  const bool point = magnify->find("point", start) < magnify->find("linear", start);
  return point || magnify == "none" ? Filter::nearest : Filter::linear;
}

std::optional<Edge> declared_edge(const Variable& sampler) {
  const auto across = setting(sampler, {"addressu", "addressv"});
  if (!across) return std::nullopt;
  if (across != setting(sampler, {"addressv", "addressu"})) {
    throw refusal(sampler.place, "'{}' has different address modes for U and V", sampler.name);
  }
  if (across == "clamp") return Edge::clamp;
  if (across == "wrap") return Edge::repeat;
  if (across == "mirror") return Edge::mirror;
  const Tokens border = lex(setting(sampler, {"bordercolor"}).value_or("0"), "");
  const auto nonzero = [](const Token& token) {
    return std::strtod(token.text.c_str(), nullptr) != 0;
  };
  if (across == "border" && std::ranges::none_of(border, nonzero)) return Edge::zero;
  throw refusal(sampler.place, "the address mode '{}' of '{}' is not supported{}", *across,
                sampler.name, across == "border" ? " with a border colour" : "");
}

class Translator {
 public:
  Translator(const Program& program, const Stages& stages) : program_(program), stages_(stages) {}

  Translation run() {
    ByName<Input> varyings;
    if (stages_.fragment) {
      varyings = add_stage(fragment_entry(program_, stages_), Stage::fragment, pass().fragment);
    }
    if (stages_.vertex) {
      const EntryPoint entry = vertex_entry(program_, stages_, varyings);
      for (const auto& [name, input] : add_stage(entry, Stage::vertex, pass().vertex)) {
        if (!input.attribute)
          throw refusal(input.place, "no vertex has a {} to give", input.semantic);
        pass().attributes[name] = *input.attribute;
      }
    } else {
      pass().vertex.append(vertex_files().at("sprite.vert"));
      pass().attributes = {{"corner", Attribute::position}, {"corner_uv", Attribute::uv}};
      pass().generated_vertex = true;
      for (const auto& [name, input] : varyings) {
        if (name == kDefaultUv || name == kDefaultColor) continue;
        throw refusal(input.place,
                      "nothing supplies {}: with no vertex shader there are only TEXCOORD0, "
                      "COLOR0 and the position",
                      input.semantic);
      }
    }
    for (const Declaration& one : program_.declarations) {
      if (one.kind == Kind::variable && one.is_uniform() && !is_constant(one)) {
        pass().declared.push_back(one.name);
      }
    }
    std::ranges::stable_sort(result_.textures, {}, &TextureUse::texture);
    return std::move(result_);
  }

 private:
  ShaderPass& pass() { return result_.pass; }

  /// Returns the inputs that the stage really reads.
  ByName<Input> add_stage(const EntryPoint& entry, Stage stage, Code& code) {
    const Compiled compiled = compile(assemble(program_, entry.code), stage, stages_.model);
    code.append(compiled.glsl, {entry.code[0].place.location().file, 0});
    code.translated = true;
    for (const std::string& note : entry.notes) result_.notes.push_back(note);
    for (const Compiled::Uniform& uniform : compiled.uniforms) {
      const Declaration& declaration = add_uniform(uniform, compiled);
      if (stage == Stage::vertex) result_.vertex_uniforms.push_back(&declaration);
    }
    for (const Compiled::Texture& texture : compiled.textures) {
      if (!pass().user_names.contains(texture.glsl)) add_texture(texture, entry.code[0].place);
    }
    ByName<Input> used = entry.inputs;
    std::erase_if(used, [&](const auto& input) {
      return std::ranges::find(compiled.inputs, input.first) == compiled.inputs.end();
    });
    return used;
  }

  const Declaration& global(std::string_view name, const Place& user) const {
    const Declaration* found = program_.find(name, Kind::variable);
    if (found == nullptr)
      throw refusal(user, "cannot bind '{}', which is not a plain global", name);
    return *found;
  }

  const Declaration& add_uniform(const Compiled::Uniform& uniform, const Compiled& compiled) {
    std::string name = uniform.name;
    if (name.starts_with(kUniformPrefix)) name.erase(0, kUniformPrefix.size());
    const Declaration& declaration = global(name, {});
    if (program_.find(declaration.type, Kind::structure) != nullptr) {
      throw refusal(declaration.place, "the uniform '{}' is a structure, which cannot be bound",
                    name);
    }
    pass().user_names[uniform.glsl] = name;
    add_once(result_.uniforms, &declaration);
    if (declaration.type.starts_with("bool")) add_once(pass().booleans, name);
    if (const auto found = compiled.constants.find(name); found != compiled.constants.end()) {
      std::vector<std::string> numbers;
      numbers.reserve(found->second.size());
      for (const double number : found->second) numbers.push_back(formatted("{}", number));
      pass().values[name] = {join(numbers, ", "), to_string(declaration.place.location())};
    }
    return declaration;
  }

  void add_texture(const Compiled::Texture& used, const Place& user) {
    const Declaration& texture = global(used.name, user);
    const std::string type = lowercase(texture.type);
    if (!texture.dimensions.empty() || type.contains("3d") || type.contains("cube") ||
        type.ends_with("array") || type.ends_with("ms")) {
      throw refusal(texture.place, "'{}' is a {}{}; only single 2-D textures can be bound",
                    texture.name, texture.type, to_text(texture.dimensions));
    }
    const Declaration* sampler = texture.is_sampler() ? &texture : nullptr;
    if (!used.sampler.empty()) sampler = &global(used.sampler, user);

    // A texture that is read in several ways is several samplers to OpenGL.
    const bool again = pass().samplers.contains(texture.name);
    const std::string name =
        again ? formatted("{} ({})", texture.name, sampler ? sampler->name : "Load") : texture.name;
    pass().user_names[used.glsl] = name;
    result_.textures.push_back({name, &texture, sampler});
    Sampler& entry = pass().samplers[name];
    if (again) entry.texture = texture.name;
    if (const auto state = texture.states.find("texture"); state != texture.states.end()) {
      entry.texture = to_text(state->second.value);
    }
    if (sampler != nullptr) {
      entry.filter = declared_filter(*sampler);
      entry.edge = declared_edge(*sampler);
    }
  }

  const Program& program_;
  const Stages& stages_;
  Translation result_;
};

}  // namespace

Translation translate(const Program& program, const Stages& stages) {
  return Translator(program, stages).run();
}

std::string fitted(std::vector<std::string> components, const Variable& uniform) {
  if (const auto shape = shape_of(uniform.type); shape && shape->rows == 0) {
    components.resize(shape->columns, "0");
  }
  return join(components, ", ");
}

void add_pass(ShaderFile& file, Translation translation) {
  for (const std::string& note : translation.notes) add_once(file.notes, note);
  file.passes.push_back(std::move(translation.pass));
}

}  // namespace pixref::gpu::dialects::hlsl
