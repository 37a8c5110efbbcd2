#include "gpu/dialects/glsl/interface.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "gpu/dialects/glsl/conventions.h"

namespace pixref::gpu::dialects::glsl {
namespace {

/// One name of a declaration, or of a block's member.
struct Variable {
  const Item* item;
  const Declarator* declarator;
  const Item* block = nullptr;

  const std::string& name() const { return declarator->name.text; }
  std::string type() const { return item->type.text + declarator->array; }
  std::string place() const { return to_string(declarator->name.location()); }
  bool has_instance() const { return block != nullptr && !block->names.empty(); }
  /// As code refers to it.
  std::string path() const {
    return has_instance() ? block->names[0].name.text + "." + name() : name();
  }
};

bool stored_as(const Item& item, std::initializer_list<std::string_view> storage) {
  return (item.kind == Item::Kind::variables || item.kind == Item::Kind::block) &&
         mentions(item.qualifiers, storage);
}

std::vector<Variable> variables(const Unit& unit, std::initializer_list<std::string_view> storage) {
  std::vector<Variable> found;
  for (const Item& item : unit.items) {
    if (!stored_as(item, storage)) continue;
    for (const Item& member : item.members) {
      for (const Declarator& name : member.names) found.push_back({&member, &name, &item});
    }
    if (item.kind == Item::Kind::block) continue;
    for (const Declarator& name : item.names) found.push_back({&item, &name});
  }
  return found;
}

/// Whether a function mentions the name.
bool is_used(const Unit& unit, std::string_view name) {
  return std::ranges::any_of(unit.items, [&](const Item& item) {
    return (item.kind == Item::Kind::function ||
            !mentions(item.qualifiers, {"in", "out", "varying"})) &&
           mentions(item.tokens, {name});
  });
}

std::vector<Variable> used_varyings(const Unit& fragment) {
  std::vector<Variable> found = variables(fragment, {"in", "varying"});
  std::erase_if(found, [&](const Variable& varying) {
    return varying.name().starts_with("gl_") || !is_used(fragment, varying.name());
  });
  return found;
}

/// The number in layout(location = N), or nothing.
std::optional<double> location_of(const Item& item) {
  const auto found = std::ranges::find(item.qualifiers, "location", &Token::text);
  if (item.qualifiers.end() - found < 3) return std::nullopt;
  return parse_number(found[2].text);
}

bool is_vector(std::string_view type) { return is_one_of(type, {"vec2", "vec3", "vec4"}); }

/// The one varying that takes uv: the first so named, or else the only vec2.
const Variable* find_uv(const std::vector<Variable>& varyings) {
  std::vector<const Variable*> named;
  std::vector<const Variable*> pairs;
  for (const Variable& varying : varyings) {
    if (!is_vector(varying.type()) || varying.item->has_qualifier("flat")) continue;
    if (conventional_meaning(varying.name()) == Attribute::uv) named.push_back(&varying);
    if (varying.type() == "vec2") pairs.push_back(&varying);
  }
  // With uv and uvLeft, say, a vertex stage that is not here computes the longer ones.
  const auto length = [](const Variable* varying) { return varying->name().size(); };
  if (!named.empty()) return *std::ranges::min_element(named, {}, length);
  return pairs.size() == 1 ? pairs[0] : nullptr;
}

bool is_called_with(const Unit& unit, std::string_view function, std::string_view argument) {
  return unit.count_runs({function, "(", argument}) > 0;
}

const Variable& choose(const std::vector<Variable>& outputs, const std::string& name) {
  std::vector<std::string> names;
  for (const Variable& output : outputs) {
    if (output.name() == name) return output;
    names.push_back(output.name());
  }
  throw unknown_name("output for --entry", name, names);
}

bool is_first(const std::string& chosen) { return chosen.empty() || chosen == "main"; }

}  // namespace

void describe_uniforms(const Unit& unit, ShaderPass& pass) {
  for (const Variable& uniform : variables(unit, {"uniform"})) {
    const auto renamed = pass.user_names.find(uniform.name());
    const std::string name = renamed == pass.user_names.end() ? uniform.name() : renamed->second;
    if (uniform.has_instance()) pass.user_names[uniform.block->type.text + "." + name] = name;
    pass.declared.push_back(name);
    if (!uniform.declarator->initializer.empty()) {
      pass.values.try_emplace(name, Value{"", uniform.place()});
    } else if (uniform.declarator->array.empty() || uniform.declarator->array == "[1]") {
      if (auto value = conventional_value(name, uniform.item->type.text)) {
        pass.values.try_emplace(name, std::move(*value));
      }
    }
  }
}

void describe_attributes(const Unit& vertex, ShaderPass& pass) {
  std::vector<Variable> unnamed;
  for (const Variable& input : variables(vertex, {"in", "attribute"})) {
    if (const std::optional<Attribute> meaning = conventional_meaning(input.name())) {
      pass.attributes.try_emplace(input.name(), *meaning);
    } else if (!pass.attributes.contains(input.name())) {
      unnamed.push_back(input);
    }
  }
  const auto has = [&](Attribute meaning) {
    return std::ranges::any_of(pass.attributes,
                               [&](const auto& entry) { return entry.second == meaning; });
  };
  // A quad needs a position first, and then perhaps a uv, whatever they are called.
  for (const Variable& input : unnamed) {
    if (!has(Attribute::position) && !has(Attribute::unit_position) && is_vector(input.type())) {
      pass.attributes[input.name()] = Attribute::position;
    } else if (!has(Attribute::uv) && input.type() == "vec2") {
      pass.attributes[input.name()] = Attribute::uv;
    }
  }
}

Unit make_vertex_stage(const Unit& fragment, const Language& language, ShaderPass& pass) {
  Unit vertex(tokenize(language.version_line()));
  vertex.append(formatted("{0} vec4 pixref_position; {0} vec4 pixref_uv;",
                          language.modern() ? "in" : "attribute"));
  pass.attributes = {{"pixref_position", Attribute::position}, {"pixref_uv", Attribute::uv}};
  pass.generated_vertex = true;

  for (const Item& item : fragment.items) {
    const std::string& first = item.tokens[0].text;
    if (first.starts_with('#') &&
        (first.contains("separate_shader") || first.contains("io_blocks"))) {
      vertex.items.insert(vertex.items.begin() + 1, item);  // Extensions that varyings may need.
    }
    if (!stored_as(item, {"in", "varying"}) || mentions(item.tokens, {"gl_FragCoord"})) continue;
    Tokens tokens = item.tokens;
    for (Token& token : tokens) {
      if (token == "in") token.text = "out";
      if (token == "lowp" || token == "mediump") token.text = "highp";
    }
    vertex.items.emplace_back(std::move(tokens));
  }

  std::string body = "gl_Position = pixref_position;";
  const auto supply = [&](const std::string& name, const std::string& type, bool uv,
                          const std::string& place) {
    body += formatted("{} = {}({});", name, type, uv ? "pixref_uv" : "1.0");
    pass.varyings.push_back({name, type, uv ? "uv" : "white", place});
  };
  const std::vector<Variable> varyings = used_varyings(fragment);
  const Variable* uv = find_uv(varyings);
  for (const Variable& varying : varyings) {
    const bool color = conventional_meaning(varying.name()) == Attribute::color &&
                       is_one_of(varying.type(), {"vec3", "vec4"});
    if (&varying == uv || color) {
      supply(varying.path(), varying.type(), &varying == uv, "the full-screen quad");
    } else {
      pass.varyings.push_back({varying.path(), varying.type(), "", varying.place()});
    }
  }
  const int first_set = fragment.count_runs({"gl_TexCoord", "[", "0", "]"});
  if (first_set > 0) supply("gl_TexCoord[0]", "vec4", true, "fixed function");
  if (fragment.uses("gl_TexCoord") > first_set)
    pass.varyings.push_back({"gl_TexCoord[1] and up", "vec4"});
  if (fragment.uses("gl_Color") > 0) supply("gl_FrontColor", "vec4", false, "fixed function");
  vertex.append("void main() {" + body + "}");
  return vertex;
}

void match_varyings(const Unit& vertex, const Unit& fragment, ShaderPass& pass) {
  const std::vector<Variable> outputs = variables(vertex, {"out", "varying"});
  for (const Variable& varying : used_varyings(fragment)) {
    const std::optional<double> location = location_of(*varying.item);
    const auto output = std::ranges::find_if(outputs, [&](const Variable& candidate) {
      return candidate.name() == varying.name() ||
             (location && location == location_of(*candidate.item));
    });
    const bool written = output != outputs.end() && is_used(vertex, output->name());
    pass.varyings.push_back({varying.path(), varying.type(), written ? "the vertex stage" : "",
                             written ? output->place() : varying.place()});
  }
}

void choose_output(Unit& fragment, const std::string& chosen) {
  const std::vector<Variable> outputs = variables(fragment, {"out"});
  if (outputs.empty() && is_first(chosen)) return;
  const auto order = [](const Variable& output) { return location_of(*output.item).value_or(0); };
  const Variable& output =
      is_first(chosen) ? *std::ranges::min_element(outputs, {}, order) : choose(outputs, chosen);
  if (outputs.size() == 1 && output.type() == "vec4" && order(output) == 0) return;

  const std::string& type = output.item->type.text;
  if (!is_vector(type) && type != "float") {
    throw CannotJudge("{}: the output {} is {}; only floats can be judged", output.place(),
                      output.name(), type);
  }
  // What the output lacks reads as it would from a target of that many channels.
  const std::string assignment = formatted("pixref_color = vec4({}{}{});", output.name(),
                                           output.declarator->array.empty() ? "" : "[0]",
                                           type == "vec4"   ? ""
                                           : type == "vec3" ? ", 1"
                                           : type == "vec2" ? ", 0, 1"
                                                            : ", 0, 0, 1");
  for (Item& item : fragment.items) {
    if (!stored_as(item, {"out"})) continue;
    std::erase_if(item.qualifiers, [](const Token& token) {
      return !is_one_of(token.text, {"lowp", "mediump", "highp"});
    });
    item.rewrite();
  }
  fragment.append("out highp vec4 pixref_color;");
  fragment.wrap_main("", assignment);
}

void choose_image(Unit& compute, const std::string& chosen, ShaderPass& pass) {
  std::vector<Variable> written;
  int read = 0;
  for (const Variable& uniform : variables(compute, {"uniform"})) {
    const std::string& type = uniform.item->type.text;
    if (type.contains("image") && (uniform.item->has_qualifier("writeonly") ||
                                   is_called_with(compute, "imageStore", uniform.name()))) {
      written.push_back(uniform);
    } else if (type.contains("image") || type.contains("sampler")) {
      ++read;
    }
  }
  const std::string file = compute.code().locate(0).file;
  if (const std::vector<Variable> buffers = variables(compute, {"buffer"}); !buffers.empty()) {
    throw CannotJudge("{}: storage buffers are not supported", buffers[0].place());
  }
  if (written.size() != 1) {
    throw CannotJudge("{}: a compute shader must write one image, and this writes {}", file,
                      written.size());
  }
  pass.output_image = (is_first(chosen) ? written[0] : choose(written, chosen)).name();
  pass.in_place = read == 0 && is_called_with(compute, "imageLoad", pass.output_image);

  for (Item& item : compute.items) {
    if (item.type != "image2D") continue;
    for (Token& token : std::span(item.tokens).first(item.qualifiers.size())) {
      if (is_one_of(token.text, {"rgba8", "rgba16", "rgba16f", "rgb10_a2", "r11f_g11f_b10f", "rg8",
                                 "rg16", "rg16f", "rg32f", "r8", "r16", "r16f", "r32f"})) {
        token.text = "rgba32f";
      }
    }
  }
}

}  // namespace pixref::gpu::dialects::glsl
