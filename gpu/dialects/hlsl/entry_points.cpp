#include "gpu/dialects/hlsl/entry_points.h"

#include <algorithm>

#include "core/text.h"
#include "gpu/dialects/hlsl/preprocessor.h"

namespace pixref::gpu::dialects::hlsl {
namespace {

using Kind = Declaration::Kind;

constexpr size_t kMaxSlots = 128;

struct Semantic {
  std::string name;
  int index = 0;

  bool is(std::initializer_list<std::string_view> names) const {
    return index == 0 && std::ranges::find(names, name) != names.end();
  }
  std::string text() const { return name + std::to_string(index); }
};

/// One scalar or vector that enters or leaves a stage.
struct Slot {
  std::string path;  ///< "pixref_argument0.taps[2]".
  Shape shape;
  Semantic semantic;
  std::string interpolation;
  Place place;

  std::string assign(std::string_view value) const {
    return formatted("{} = ({})({});", path, shape.name(), value);
  }
  /// With the components that it lacks taken from (0, 0, 0, 1).
  std::string widened() const {
    constexpr std::string_view kRest[] = {", 0, 0, 1", ", 0, 1", ", 1", ""};
    return formatted("{}4({}{})", shape.base, path, kRest[shape.columns - 1]);
  }
};

/// A call of the user's function, on variables whose parts are `inputs` and `outputs`.
struct Invocation {
  std::string variables;
  std::string statement;
  std::vector<Slot> inputs;
  std::vector<Slot> outputs;
  Place place;
};

Semantic semantic_of(const Variable& variable) {
  const std::string& text = variable.semantic.empty() ? variable.name : variable.semantic;
  const size_t digits = text.find_last_not_of("0123456789") + 1;
  const double index = std::min(parse_number(text.substr(digits)).value_or(0), 1e6);
  return {text.substr(0, digits), static_cast<int>(index)};
}

/// An array's length, which may name static constants.
int64_t length_of(const Program& program, const Variable& array) {
  Tokens size(array.dimensions.begin() + 1, array.dimensions.end() - 1);
  for (int step = 0; step < kMaxNesting; ++step) {
    const auto name = std::ranges::find_if(size, &Token::is_word);
    if (name == size.end()) return evaluate_integer(size, array.place);
    const Declaration* constant = program.find(name->text, Kind::variable);
    if (constant == nullptr) break;
    const Tokens value = lex_at("(" + to_text(constant->initialiser) + ")", array.place);
    size.insert(size.erase(name), value.begin(), value.end());
  }
  throw refusal(array.place, "cannot work out the length of '{}'", array.name);
}

std::string interpolation_of(const Variable& variable, const Shape& shape) {
  if (shape.base != "float" || variable.is("nointerpolation")) return "nointerpolation";
  return variable.is("noperspective") ? "noperspective" : "";
}

void flatten(const Program& program, Variable variable, const std::string& path,
             std::vector<Slot>& slots, int depth = 0) {
  if (depth > kMaxNesting) throw fault(variable.place, "'{}' contains itself", variable.type);
  if (const Declaration* alias = program.find(variable.type, Kind::alias)) {
    variable.type = alias->type;
    return flatten(program, variable, path, slots, depth + 1);
  }
  const Declaration* structure = program.find(variable.type, Kind::structure);
  const auto shape = shape_of(variable.type);
  if (structure == nullptr && !shape) throw UnknownName(variable.place, variable.type, false);
  const bool array = !variable.dimensions.empty();
  if ((array && (!shape || shape->rows > 0)) || (!shape && structure->fields.empty())) {
    throw refusal(variable.place, "'{}' cannot be passed between stages", variable.name);
  }
  if (!shape) {
    for (const Variable& field : structure->fields) {
      flatten(program, field, path + "." + field.name, slots, depth + 1);
    }
    return;
  }
  const int64_t count = array ? length_of(program, variable) : std::max(shape->rows, 1);
  if (count < 1) throw fault(variable.place, "'{}' has no elements", variable.name);
  Semantic semantic = semantic_of(variable);
  for (int i = 0; i < count; ++i, ++semantic.index) {
    if (slots.size() == kMaxSlots) {
      throw fault(variable.place, "more than {} values pass between stages", kMaxSlots);
    }
    slots.push_back({array || shape->rows > 0 ? formatted("{}[{}]", path, i) : path,
                     {shape->base, 0, shape->columns},
                     semantic,
                     interpolation_of(variable, *shape),
                     variable.place});
  }
}

Invocation invoke(const Program& program, const Call& call, std::string_view usual_result) {
  const Declaration* function = program.find(call.function, Kind::function);
  if (function == nullptr) throw UnknownName(call.place, call.function, false);
  Invocation result{.place = function->place.ours ? call.place : function->place};
  std::vector<std::string> arguments;
  size_t given = 0;
  for (const Variable& parameter : function->fields) {
    const bool loose = parameter.semantic.empty() && shape_of(parameter.type);
    if (parameter.is("uniform") || parameter.is_sampler() ||
        (loose && given < call.arguments.size())) {
      if (given == call.arguments.size() && parameter.initialiser.empty()) {
        throw refusal(parameter.place,
                      "nothing gives the uniform parameter '{}' a value; make it a global",
                      parameter.name);
      }
      arguments.push_back(given < call.arguments.size() ? call.arguments[given++]
                                                        : to_text(parameter.initialiser));
      continue;
    }
    const std::string name = formatted("pixref_argument{}", arguments.size());
    arguments.push_back(name);
    result.variables += formatted("{} {}{};", parameter.type, name, to_text(parameter.dimensions));
    if (!parameter.is("out") || parameter.is("in"))
      flatten(program, parameter, name, result.inputs);
    if (parameter.is("out") || parameter.is("inout"))
      flatten(program, parameter, name, result.outputs);
  }
  if (given < call.arguments.size())
    throw fault(call.place, "too many arguments for '{}'", call.function);

  result.statement = formatted("{}({});", call.function, join(arguments, ", "));
  if (function->type != "void") {
    result.statement.insert(0, function->type + " pixref_result = ");
    Variable returned = static_cast<const Variable&>(*function);
    if (returned.semantic.empty()) returned.semantic = usual_result;
    flatten(program, returned, "pixref_result", result.outputs);
  }
  return result;
}

const Slot& output(const Invocation& call, std::initializer_list<std::string_view> semantics) {
  for (const Slot& slot : call.outputs) {
    if (slot.semantic.is(semantics)) return slot;
  }
  throw refusal(call.place, "this function has no {} output, so there is nothing to draw",
                *semantics.begin());
}

Tokens assemble(const EntryPoint& entry, std::vector<std::string> parameters,
                std::string_view semantic, std::string_view body, Place place) {
  for (const auto& [name, input] : entry.inputs) parameters.push_back(input.declaration);
  place.ours = true;
  return lex_at(
      formatted("float4 {}({}) : {} {{ {} }}", kEntryPoint, join(parameters, ", "), semantic, body),
      place);
}

/// Adds a parameter, unless it is there already, and returns its name.
std::string add_input(EntryPoint& entry, std::string_view type, std::string_view name,
                      const Slot& slot, std::optional<Attribute> attribute = std::nullopt) {
  const std::string declaration = formatted("{} {} : PIXREF_{}", type, name, name);
  entry.inputs.try_emplace(std::string(name), declaration, slot.semantic.text(), slot.place,
                           attribute);
  return std::string(name);
}

std::string pixel_position(const Slot& slot, const Stages& stages) {
  // Direct3D 9 puts pixel centres at whole numbers.
  const bool whole = stages.model == Model::legacy && slot.semantic.name == "VPOS";
  return formatted("float4(pixref_pixel.xy{}, pixref_pixel.z{}, 1 / pixref_pixel.w)",
                   whole ? " - 0.5" : "", stages.origin == Origin::top_left ? " * 2 - 1" : "");
}

std::optional<Attribute> attribute_for(const Semantic& semantic, Origin origin) {
  if (semantic.is({"POSITION", "SV_POSITION"})) {
    return origin == Origin::top_left ? Attribute::position_y_up : Attribute::position;
  }
  // Unity repeats a mesh's last set of coordinates.
  if (semantic.name == "TEXCOORD" && (semantic.index == 0 || origin == Origin::bottom_left)) {
    return Attribute::uv;
  }
  if (semantic.is({"COLOR"})) return Attribute::color;
  if (semantic.is({"NORMAL"})) return Attribute::normal;
  if (semantic.is({"TANGENT"})) return Attribute::tangent;
  return std::nullopt;
}

}  // namespace

EntryPoint fragment_entry(const Program& program, const Stages& stages) {
  const Invocation call = invoke(program, *stages.fragment, "SV_TARGET");
  const auto is_uv = [](const Slot& slot) { return slot.semantic.is({"TEXCOORD"}); };
  const bool names_uv = std::ranges::any_of(call.inputs, is_uv);
  EntryPoint entry;
  std::string body = call.variables;
  for (const Slot& slot : call.inputs) {
    if (slot.semantic.is({"SV_POSITION", "POSITION", "VPOS"})) {
      body += slot.assign(pixel_position(slot, stages));
    } else if (slot.semantic.is({"VFACE", "SV_ISFRONTFACE"})) {
      body += slot.assign("1");
    } else if (!stages.vertex &&
               (is_uv(slot) || (!names_uv && slot.semantic.name.contains("UV")))) {
      body +=
          slot.assign(formatted("float4({}, 0, 1)", add_input(entry, "float2", kDefaultUv, slot)));
    } else if (!stages.vertex && slot.semantic.is({"COLOR"})) {
      body += slot.assign(add_input(entry, "float4", kDefaultColor, slot));
    } else {
      const std::string type =
          slot.interpolation + (slot.shape.base == "float" ? " float4" : " int4");
      body += slot.assign(add_input(entry, type, "varying_" + slot.semantic.text(), slot));
    }
  }
  const Slot& color = output(call, {"SV_TARGET", "COLOR"});
  const std::string where = to_string(call.place.location());
  if (color.shape.columns < 4) {
    entry.notes.push_back(
        formatted("{}: the result is a {}; the channels it lacks are 0, and alpha is 1", where,
                  color.shape.name()));
  }
  if (call.outputs.size() > 1)
    entry.notes.push_back(where + ": only the first colour output is drawn");
  body += formatted("{} return {};", call.statement, color.widened());
  entry.code =
      assemble(entry, {"float4 pixref_pixel : SV_Position"}, "SV_Target", body, call.place);
  return entry;
}

EntryPoint vertex_entry(const Program& program, const Stages& stages,
                        const ByName<Input>& varyings) {
  const Invocation call = invoke(program, *stages.vertex, "SV_POSITION");
  EntryPoint entry;
  std::string body = call.variables;
  for (const Slot& slot : call.inputs) {
    if (slot.semantic.is({"SV_VERTEXID"})) {
      body += slot.assign("pixref_vertex");
    } else if (slot.semantic.is({"SV_INSTANCEID"})) {
      body += slot.assign("0");
    } else {
      body += slot.assign(add_input(entry, "float4", "vertex_" + slot.semantic.text(), slot,
                                    attribute_for(slot.semantic, stages.origin)));
    }
  }
  body += call.statement;

  std::vector<std::string> parameters = {"uint pixref_vertex : SV_VertexID"};
  for (const auto& [name, varying] : varyings) {
    const auto source = std::ranges::find(call.outputs, varying.semantic,
                                          [](const Slot& slot) { return slot.semantic.text(); });
    if (source == call.outputs.end()) {
      throw fault(varying.place, "the pixel shader reads {}, which '{}' does not write",
                  varying.semantic, stages.vertex->function);
    }
    parameters.push_back("out " + varying.declaration);
    body += formatted("{} = {};", name, source->widened());
  }
  body += formatted("return {}{};", output(call, {"SV_POSITION", "POSITION"}).widened(),
                    stages.origin == Origin::top_left ? " * float4(1, -1, 1, 1)" : "");
  entry.code = assemble(entry, parameters, "SV_Position", body, call.place);
  return entry;
}

}  // namespace pixref::gpu::dialects::hlsl
