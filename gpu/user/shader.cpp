#include "gpu/user/shader.h"

#include <algorithm>
#include <map>

#include "core/text.h"
#include "gpu/dialects/glsl/language.h"
#include "gpu/user/drawing.h"

namespace pixref::gpu {

using Mode = LinkedPass::Mode;

struct Shader::State {
  Device& device;
  ShaderOptions options;
  std::string name;
  Script script;
  std::map<Mode, std::vector<LinkedPass>> linked;
  std::map<std::string, Image> images;

  void guarded(const std::vector<std::string>& uniforms, const std::function<void()>& work) const {
    if (!options.guard) return work();
    std::string all = name + join(uniforms, "\n");
    for (const ScriptPass& pass : script.passes) {
      all += pass.pass.vertex.text() + pass.pass.fragment.text() + pass.pass.compute.text();
    }
    options.guard(name, std::hash<std::string>()(all), work);
  }

  const std::vector<LinkedPass>& link(Mode mode) {
    if (const auto found = linked.find(mode); found != linked.end()) return found->second;
    std::vector<LinkedPass> passes;
    guarded({}, [&] {
      for (const ScriptPass& pass : script.passes) {
        // Every mode takes the language that the first one found.
        passes.emplace_back(device, mode == Mode::promoted ? pass.pass : source(passes.size()),
                            pass.file, mode);
        if (mode == Mode::vertices_only) break;
      }
    });
    return linked[mode] = std::move(passes);
  }

  const dialects::ShaderPass& source(size_t pass) const {
    return linked.at(Mode::promoted)[pass].source();
  }

  Scene scene(Size size, const Inputs* inputs, const Vertices* vertices, const DrawOptions& draw) {
    return {size, inputs, vertices, draw, [this](const std::string& file) -> const Image& {
              if (const auto found = images.find(file); found != images.end()) return found->second;
              if (!options.load_image) throw InputError("the image {} cannot be loaded here", file);
              return images.emplace(file, options.load_image(file)).first->second;
            }};
  }

  /// For questions that need no picture.
  BoundScript rehearse(Size size, const DrawOptions& draw) {
    BoundScript bound =
        bind_script(script, link(Mode::promoted), scene(size, nullptr, nullptr, draw));
    bound.draws.clear();
    return bound;
  }
};

namespace {

/// For questions whose answer does not depend on the size.
constexpr Size kAnySize = {256, 256};

std::string describe(const dialects::ShaderPass& pass) {
  std::string text;
  for (const dialects::Code* code : {&pass.vertex, &pass.fragment, &pass.compute}) {
    text += dialects::glsl::to_text(dialects::glsl::tokenize(code->text())) + "\n";
  }
  for (const auto& [name, value] : pass.values)
    text += formatted("{} = {}\n", name, value.expression);
  return text;
}

}  // namespace

Shader::Shader(Device& device, const std::vector<std::filesystem::path>& files,
               ShaderOptions options) {
  Script script = read_script(files, options.read);
  std::vector<std::string> names;
  names.reserve(files.size());
  for (const std::filesystem::path& file : files) names.push_back(file.string());
  state_ = std::make_unique<State>(
      State{device, std::move(options), join(names, " "), std::move(script)});
  state_->link(Mode::promoted);
}

Shader::Shader(Shader&&) noexcept = default;
Shader& Shader::operator=(Shader&&) noexcept = default;
Shader::~Shader() = default;

Image Shader::draw(const Inputs& inputs, const DrawOptions& options) {
  for (const ScriptPass& pass : state_->script.passes) {
    if (!pass.pass.fragment.empty() || !pass.pass.compute.empty()) continue;
    throw InputError(
        "{} has only a vertex stage; check it --against vertex-snap, or give it to a "
        "fragment shader with --vertex",
        pass.file);
  }
  const bool as_written = options.precision == Precision::as_written && has_reduced_precision();
  const Scene scene = state_->scene(inputs.color.size(), &inputs, nullptr, options);
  BoundScript bound = bind_script(
      state_->script, state_->link(as_written ? Mode::as_written : Mode::promoted), scene);
  bound.require_complete(name());

  const std::shared_ptr<Surface> result = bound.draws.back().target;
  Image image;
  state_->guarded(options.uniforms, [&] {
    for (BoundDraw& draw : bound.draws) {
      execute(draw, options);
      if (options.on_pass) options.on_pass(draw.pass->name, draw.target->read());
      draw = {};  // Frees each texture after the last draw that reads it.
    }
    run_phase(options, Phase::readback, [&] { image = result->read(); });
  });
  return image;
}

std::vector<std::array<float, 4>> Shader::transform(const Vertices& vertices,
                                                    const DrawOptions& options) {
  if (!has_vertex_stage()) throw InputError("{} has no vertex stage", name());
  const Scene scene = state_->scene(vertices.viewport, nullptr, &vertices, options);
  BoundScript bound = bind_script(state_->script, state_->link(Mode::vertices_only), scene);
  std::erase_if(bound.bindings,
                [](const Binding& binding) { return binding.kind == Binding::Kind::varying; });
  bound.require_complete(name());
  std::vector<std::array<float, 4>> positions;
  state_->guarded(options.uniforms,
                  [&] { positions = capture_positions(bound.draws.front(), vertices); });
  return positions;
}

std::vector<Binding> Shader::bindings(Size size, const DrawOptions& options) {
  return state_->rehearse(size, options).bindings;
}

const std::string& Shader::name() const { return state_->name; }

std::string Shader::dialect() const {
  std::vector<std::string> all;
  for (size_t i = 0; const ScriptPass& pass : state_->script.passes) {
    const std::string& language = state_->source(i++).language;
    const std::string one = pass.dialect.empty() || language.empty()
                                ? pass.dialect + language
                                : formatted("{} ({})", pass.dialect, language);
    if (std::ranges::count(all, one) == 0) all.push_back(one);
  }
  return join(all, ", ");
}

Origin Shader::origin() const { return state_->script.passes.back().origin; }
bool Shader::premultiplied_alpha() const { return state_->script.premultiplied_alpha; }
int Shader::draws() const { return static_cast<int>(state_->script.steps.size()); }

std::vector<std::string> Shader::pass_names() const {
  std::vector<std::string> names;
  names.reserve(state_->script.passes.size());
  for (const ScriptPass& pass : state_->script.passes) names.push_back(pass.name);
  return names;
}

std::vector<std::string> Shader::notes() const { return state_->script.notes; }
std::vector<std::vector<std::string>> Shader::keywords() const { return state_->script.keywords; }
const std::vector<std::filesystem::path>& Shader::files() const { return state_->script.files; }

std::string Shader::preprocessed() const {
  std::string text;
  for (size_t i = 0; const ScriptPass& pass : state_->script.passes) {
    text += describe(state_->source(i++));
    for (const auto& [name, value] : pass.settings)
      text += formatted("{} = {}\n", name, value.expression);
  }
  return text;
}

bool Shader::needs_depth(const DrawOptions& options) {
  return state_->rehearse(kAnySize, options).reads_depth;
}
bool Shader::uses_time() { return state_->rehearse(kAnySize, {}).uses_time; }

bool Shader::has_vertex_stage() const {
  return !state_->source(0).vertex.empty() && !state_->source(0).generated_vertex;
}

bool Shader::has_reduced_precision() const {
  return std::ranges::any_of(state_->linked.at(Mode::promoted), [](const LinkedPass& linked) {
    const dialects::ShaderPass& pass = linked.source();
    return pass.es && std::ranges::any_of(std::array{&pass.vertex, &pass.fragment, &pass.compute},
                                          [](const dialects::Code* code) {
                                            return dialects::glsl::has_reduced_precision(*code);
                                          });
  });
}

bool has_shader_extension(const std::filesystem::path& path) {
  return dialects::glsl::is_one_of(
      lowercase(path.extension().string()),
      {".glsl", ".frag", ".fs", ".fsh", ".fp", ".vert", ".vs", ".vsh", ".comp", ".gdshader", ".js",
       ".mjs", ".ts", ".shader", ".fx", ".hlsl"});
}

}  // namespace pixref::gpu
