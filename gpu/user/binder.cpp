#include "gpu/user/binder.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/text.h"
#include "gpu/dialects/glsl/conventions.h"
#include "gpu/user/expression.h"
#include "gpu/user/pictures.h"
#include "gpu/user/user_values.h"

namespace pixref::gpu {
namespace {

using dialects::Picture;
using dialects::Sampler;
using dialects::Value;
using From = Binding::From;
using Numbers = std::vector<double>;

/// Ends a list that is shorter than its array, and fills the rest with zeros.
constexpr std::string_view kEtCetera = "...";

std::string type_of(const Slot& slot) {
  return slot.array ? formatted("{}[{}]", slot.type, slot.variable.count) : slot.type;
}

std::string to_text(const Numbers& numbers) {
  std::vector<std::string> pieces;
  for (const double number : numbers) pieces.push_back(formatted("{}", static_cast<float>(number)));
  return join(pieces, ", ");
}

/// Throws InputError unless the numbers suit the uniform.
Numbers fitted(Numbers numbers, const Slot& slot, bool from_engine, bool fill) {
  const size_t width = components(slot.variable.type);
  const size_t wanted = width * slot.variable.count;
  if (from_engine && numbers.size() == 16 && slot.type == "mat3" && !slot.array) {
    for (size_t i = 0; i < wanted; ++i) numbers[i] = numbers[i + i / 3];
    numbers.resize(wanted);
  }
  // A driver may drop the unused end of an array.
  if (fill || (slot.array && numbers.size() > wanted && numbers.size() % width == 0)) {
    numbers.resize(wanted);
  }
  if (numbers.size() != wanted) {
    throw InputError("{} {} takes {} number{}, not {}{}", type_of(slot), slot.name, wanted,
                     wanted == 1 ? "" : "s", numbers.size(),
                     slot.array ? "; end the list with ,... to fill it with zeros" : "");
  }
  const bool natural = slot.type[0] == 'u';
  for (const double x : numbers) {
    const bool fits = slot.boolean() ? x == 0 || x == 1
                      : slot.whole() ? x == std::floor(x) && x >= (natural ? 0 : -0x1p31) &&
                                           x < (natural ? 0x1p32 : 0x1p31)
                                     : std::abs(x) <= std::numeric_limits<float>::max();
    if (!fits) throw InputError("{} {} cannot hold {}", type_of(slot), slot.name, x);
  }
  return numbers;
}

/// Decides one draw.
class DrawBinder {
 public:
  DrawBinder(const Script& script, const Script::Step& step, const LinkedPass& linked,
             const UserValues& given, Pictures& pictures, const Scene& scene, BoundScript& result)
      : step_(step),
        first_(&step == &script.steps.front()),
        last_(&step == &script.steps.back()),
        pass_(script.passes[step.pass]),
        linked_(linked),
        source_(linked.source()),
        given_(given),
        pictures_(pictures),
        scene_(scene),
        result_(result) {}

  BoundDraw run() {
    const DrawOptions& options = scene_.options;
    const auto scaled = [&](int side) {
      return std::max<int64_t>(1, std::llround(std::ceil(side * pass_.pass.scale - 1e-6)));
    };
    size_ = last_ && options.size
                ? *options.size
                : checked_size(scaled(scene_.size.width), scaled(scene_.size.height));
    draw_ = {&pass_, &linked_, std::make_shared<Surface>(size_), nullptr,
             last_ ? options.format : pass_.format.value_or(options.intermediate)};
    if (pass_.pass.blend) draw_.backdrop = pictures_.find(pass_.pass.blend->onto);
    if (source_.in_place) draw_.backdrop = pictures_.previous();

    bind_samplers();
    for (const Slot& slot : linked_.slots()) {
      if (slot.kind == Slot::Kind::numbers) bind_numbers(slot);
    }
    list_attributes();
    for (const dialects::Varying& varying : source_.varyings) {
      list({.kind = Binding::Kind::varying,
            .name = varying.name,
            .type = varying.type,
            .from = varying.value.empty() ? From::nowhere : From::engine,
            .value = varying.value,
            .source = varying.source});
    }
    if (!pass_.groups.empty()) draw_.groups = evaluate(pass_.groups, names());
    return std::move(draw_);
  }

 private:
  struct Choice {
    const Slot* slot;
    Sampler sampler;
    From from;
    std::shared_ptr<Surface> surface;
  };

  void list(Binding binding) {
    const bool internal = binding.name.starts_with("pixref_") && binding.from != From::nowhere;
    if (step_.iteration > 0 || internal) return;
    binding.pass = pass_.name;
    binding.pass_index = step_.pass;
    result_.bindings.push_back(std::move(binding));
  }

  Choice declared_choice(const Slot& slot) {
    const auto declared = source_.samplers.find(slot.name);
    Choice choice{&slot, declared == source_.samplers.end() ? Sampler{} : declared->second,
                  From::file};
    Sampler& sampler = choice.sampler;
    if (const std::optional<Value> value = given_.find(step_.pass, slot.name, sampler.texture)) {
      sampler.picture = parse_picture(value->expression);
      sampler.source = value->source;
      choice.from = From::user;
    } else if (sampler.picture.kind == Picture::Kind::automatic &&
               lowercase(slot.name + sampler.texture).contains("depth")) {
      sampler.picture.kind = Picture::Kind::depth;
      sampler.source = "its name";
      choice.from = From::engine;
    }
    try {
      choice.surface = pictures_.find(sampler.picture);
    } catch (const InputError& error) {
      throw InputError("{} ({}): {}", slot.name, sampler.source, error.what());
    }
    return choice;
  }

  /// The pass's input goes to the one sampler that is left, or the one named as inputs are, unless
  /// another has it already.
  void choose_automatically(std::vector<Choice>& choices) {
    std::vector<Choice*> open;
    bool taken = source_.in_place;
    for (Choice& choice : choices) {
      if (choice.sampler.picture.kind == Picture::Kind::automatic) open.push_back(&choice);
      taken |= choice.surface == pictures_.previous();
    }
    const auto is_main = [](const Choice* choice) {
      return dialects::glsl::is_conventional_input(choice->slot->name);
    };
    const bool in_order = !scene_.options.more_inputs.empty();
    const bool named = !in_order && std::ranges::count_if(open, is_main) == 1;
    // In the first pass there is nothing else that a sampler so named could mean.
    if (named && first_ && !source_.in_place) taken = false;
    if (!taken && !open.empty() && (open.size() == 1 || named || in_order)) {
      const auto main = named ? std::ranges::find_if(open, is_main) : open.begin();
      (*main)->sampler.picture.kind = Picture::Kind::previous;
      (*main)->sampler.source = named      ? "its name"
                                : in_order ? "its place"
                                           : "the only sampler left";
      (*main)->surface = pictures_.previous();
      (*main)->from = From::engine;
      open.erase(main);
    }
    for (size_t i = 0; i < open.size(); ++i) {
      open[i]->surface = pictures_.more_input(i);
      open[i]->sampler.picture.name = formatted("input {} of the effect's pass", i + 2);
      open[i]->sampler.source = open[i]->surface ? "its place" : "";
    }
  }

  void bind_samplers() {
    std::vector<Choice> choices;
    for (const Slot& slot : linked_.slots()) {
      if (slot.kind == Slot::Kind::unsupported) {
        throw CannotJudge(
            "{}: the uniform {} is not supported; it must be of float, int, uint or "
            "bool values, a sampler2D or an image2D",
            pass_.file, slot.name);
      }
      if (slot.kind == Slot::Kind::numbers || slot.variable.name == source_.output_image) continue;
      choices.push_back(declared_choice(slot));
    }
    choose_automatically(choices);

    const DrawOptions& options = scene_.options;
    for (const auto& [slot, sampler, from, surface] : choices) {
      Binding binding{.kind = Binding::Kind::sampler, .name = slot->name, .type = slot->type};
      if (surface) {
        const Filter filter = pass_.filter.value_or(sampler.filter.value_or(options.filter));
        const Sampling sampling{options.force_filter ? options.filter : filter,
                                sampler.picture.kind == Picture::Kind::constant
                                    ? Edge::clamp
                                    : pass_.edge.value_or(sampler.edge.value_or(options.edge)),
                                slot->picks_level};
        draw_.inputs.push_back({slot, surface, sampling});
        sizes_[slot->name] = sizes_[sampler.texture] = surface->size();
        result_.reads_depth |= is_depth(sampler.picture.kind);

        constexpr std::array kEdges = {"clamp", "repeat", "mirror", "zero"};
        binding.from = from;
        binding.source = sampler.source;
        binding.value = pictures_.describe(sampler.picture);
        if (slot->kind == Slot::Kind::sampler) {
          binding.value += formatted(
              ", {}, {}{}", sampling.filter == Filter::linear ? "linear" : "nearest",
              kEdges.at(std::to_underlying(sampling.edge)), sampling.mipmaps ? ", mip chain" : "");
        }
      }
      list(std::move(binding));
    }
  }

  /// The file's value. An initializer covers all the members of a structure.
  std::optional<Value> declared_value(const Slot& slot) const {
    auto found = source_.values.find(slot.name);
    if (found != source_.values.end()) return found->second;
    found = source_.values.find(slot.name.substr(0, slot.name.find_first_of(".[")));
    if (found != source_.values.end() && found->second.expression.empty()) return found->second;
    return std::nullopt;
  }

  void bind_numbers(const Slot& slot) {
    const std::optional<Value> declared = declared_value(slot);
    const std::optional<Value> given = given_.find(step_.pass, slot.name);
    Binding binding{.name = slot.name, .type = type_of(slot), .whole = slot.whole()};
    binding.boolean = slot.type == "bool" || std::ranges::count(source_.booleans, slot.name) > 0;
    if (declared) binding.range = declared->range;
    if (given || declared) {
      const Value& value = given ? *given : *declared;
      const bool initializer = !given && value.expression.empty();
      binding.numbers = initializer ? slot.initial : numbers_for(slot, value);
      binding.value = initializer ? to_text(slot.initial) : value.expression;
      binding.source = value.source;
      binding.from = given ? From::user : value.from_engine ? From::engine : From::file;
      draw_.uniforms.push_back({&slot, binding.numbers});
    }
    list(std::move(binding));
  }

  Numbers numbers_for(const Slot& slot, const Value& value) {
    std::string_view expression = trim(value.expression);
    const bool fill = slot.array && expression.ends_with(kEtCetera);
    if (fill) expression = expression.substr(0, expression.rfind(','));
    try {
      return fitted(evaluate(expression, names()), slot, value.from_engine, fill);
    } catch (const InputError& error) {
      throw InputError("{}={} ({}): {}", slot.name, value.expression, value.source, error.what());
    }
  }

  void list_attributes() {
    constexpr std::array kMeanings = {"position", "position", "position, 0 to 1", "uv",
                                      "white",    "normal",   "tangent"};
    for (const Variable& attribute : linked_.attributes()) {
      Binding binding{.kind = Binding::Kind::attribute,
                      .name = attribute.name,
                      .type = type_name(attribute.type)};
      const auto meaning = source_.attributes.find(attribute.name);
      if (meaning != source_.attributes.end() && binding.type.starts_with("vec")) {
        binding.from = From::engine;
        binding.value = kMeanings.at(std::to_underlying(meaning->second));
        binding.source = source_.fragment.empty() ? "the mesh" : "the full-screen quad";
      }
      list(std::move(binding));
    }
  }

  std::optional<Size> size_of(std::string_view picture) const {
    if (const auto found = sizes_.find(picture); found != sizes_.end()) return found->second;
    if (picture == "input") return scene_.size;
    // A pass may ask the size of a texture that it does not sample.
    const bool declared =
        source_.samplers.contains(picture) || std::ranges::count(source_.declared, picture) > 0;
    if (picture == "source" || declared) return pictures_.previous()->size();
    return std::nullopt;
  }

  std::optional<Numbers> matrix(std::string_view name) const {
    const Vertices* mesh = scene_.vertices;
    Numbers identity = evaluate("mat4(1)", {});
    const auto of = [&](std::array<float, 16> Vertices::* member) {
      return mesh ? Numbers((mesh->*member).begin(), (mesh->*member).end()) : identity;
    };
    if (name == "identity") return identity;
    if (name == "model") return of(&Vertices::model);
    if (name == "view") return of(&Vertices::view);
    if (name == "unit_projection" && !mesh)
      return Numbers{2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, -1, -1, 0, 1};
    if (name == "projection" || name == "unit_projection") return of(&Vertices::projection);
    if (name != "camera") return std::nullopt;
    const Numbers world =
        evaluate("inverse(view)", [&](std::string_view) { return of(&Vertices::view); });
    return Numbers{world[12], world[13], world[14]};
  }

  Names names() {
    return [this](std::string_view name) -> std::optional<Numbers> {
      const DrawOptions& options = scene_.options;
      const dialects::ByName<double> scalars = {{"width", size_.width},
                                                {"height", size_.height},
                                                {"time", options.time},
                                                {"iteration", step_.iteration},
                                                {"last", last_ ? 1 : 0},
                                                {"near", options.near},
                                                {"far", options.far},
                                                {"offset.x", options.uv_offset[0]},
                                                {"offset.y", options.uv_offset[1]}};
      result_.uses_time |= name == "time";
      if (const auto found = scalars.find(name); found != scalars.end())
        return Numbers{found->second};
      if (!name.ends_with(".width") && !name.ends_with(".height")) return matrix(name);
      const std::optional<Size> size = size_of(name.substr(0, name.rfind('.')));
      if (!size) return std::nullopt;
      return Numbers(1, name.ends_with(".width") ? size->width : size->height);
    };
  }

  const Script::Step& step_;
  bool first_;
  bool last_;
  const ScriptPass& pass_;
  const LinkedPass& linked_;
  const dialects::ShaderPass& source_;
  const UserValues& given_;
  Pictures& pictures_;
  const Scene& scene_;
  BoundScript& result_;
  Size size_;
  dialects::ByName<Size> sizes_;
  BoundDraw draw_{};
};

}  // namespace

void BoundScript::require_complete(const std::string& shader) const {
  constexpr std::array<std::array<std::string_view, 2>, 4> kAdvice = {{
      {"no value for the uniform", "give each with -u NAME=VALUE"},
      {"no picture for the sampler", "give each with -u NAME=FILE, or @input, @previous or @depth"},
      {"nothing supplies the attribute",
       "a quad has only a position, uv, colour, normal and tangent"},
      {"nothing supplies the varying", "give the vertex shader that writes it with --vertex FILE"},
  }};
  std::vector<std::string> complaints;
  for (size_t kind = 0; kind < kAdvice.size(); ++kind) {
    std::vector<std::string> names;
    for (const Binding& binding : bindings) {
      if (binding.from != From::nowhere || static_cast<size_t>(binding.kind) != kind) continue;
      std::string name = formatted("{} ({})", binding.name, binding.type);
      if (std::ranges::count(names, name) == 0) names.push_back(std::move(name));
    }
    if (names.empty()) continue;
    complaints.push_back(formatted("{}: {}{} {}; {}", shader, kAdvice[kind][0],
                                   names.size() > 1 ? "s" : "", join(names, ", "),
                                   kAdvice[kind][1]));
  }
  if (!complaints.empty()) throw InputError("{}", join(complaints, "\n"));
}

BoundScript bind_script(const Script& script, const std::vector<LinkedPass>& linked,
                        const Scene& scene) {
  const UserValues given(scene.options.uniforms, script, linked);
  Pictures pictures(scene);
  BoundScript result;
  for (const Script::Step& step : script.steps) {
    if (step.pass >= linked.size()) continue;
    BoundDraw draw =
        DrawBinder(script, step, linked[step.pass], given, pictures, scene, result).run();
    pictures.add_draw(*draw.pass, draw.target);
    result.draws.push_back(std::move(draw));
  }
  return result;
}

}  // namespace pixref::gpu
