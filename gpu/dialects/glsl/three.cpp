#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/format.h"
#include "core/text.h"
#include "gpu/dialects/glsl/assemble.h"
#include "gpu/dialects/glsl/conventions.h"
#include "gpu/dialects/glsl/javascript.h"
#include "gpu/dialects/glsl/readers.h"

namespace pixref::gpu::dialects::glsl {
namespace {

namespace fs = std::filesystem;
using javascript::Literal;
using Numbers = std::vector<double>;

/// For what the stand-ins leave out, which is no fault of the shader's.
CannotJudge needs_three(const Location& where, std::string_view what) {
  return CannotJudge(
      "{}: {} needs three.js itself; install it in node_modules, or give its ShaderChunk folder "
      "with -I",
      to_string(where), what);
}

/// The project's own copy of three.js, which is the one its shaders run with.
std::optional<Code> installed_chunk(const std::string& name, const Location& from,
                                    const ReadOptions& options) {
  const std::string file = name + ".glsl.js";
  std::optional<SourceFile> module = options.find_include(file, from.file);
  fs::path folder = fs::path(from.file).parent_path();
  for ([[maybe_unused]] const fs::path& level : fs::absolute(from.file).parent_path()) {
    if (module) break;
    module =
        options.try_open(folder / "node_modules/three/src/renderers/shaders/ShaderChunk" / file);
    folder = (folder / "..").lexically_normal();
  }
  if (!module) return std::nullopt;
  return javascript::to_code(javascript::first_string(*module), *module);
}

Includer chunk_includer(const ReadOptions& options) {
  return [&options](const std::string& name, const Location& from) -> std::optional<Code> {
    if (name.contains('.')) return file_includer(options)(name, from);
    if (auto code = installed_chunk(name, from, options)) return code;
    // These do nothing unless a material or the renderer switches them on.
    const bool idle = is_one_of(name, {"tonemapping_fragment", "colorspace_fragment",
                                       "encodings_fragment", "premultiplied_alpha_fragment"}) ||
                      name.starts_with("dithering_") || name.starts_with("fog_") ||
                      name.starts_with("logdepthbuf_") || name.starts_with("clipping_planes_");
    const auto stand_in = idle ? "\n" : preludes().find("three/" + name + ".glsl");
    if (!stand_in) throw needs_three(from, formatted("the chunk <{}>", name));
    Code code;
    code.append(*stand_in, {formatted("<{}>", name), 1});
    return code;
  };
}

void supply_prefix(Unit& unit, Stage stage, ShaderPass& pass) {
  if (stage == Stage::vertex) {
    // As locals, these names are common: `vec2 uv = ...`. Unused attributes do no harm.
    unit.supply(preludes().at("three/attributes.glsl"));
  }
  unit.supply(preludes().at("three/prefix.glsl"));
  unit.supply(preludes().at("three/colorspace_pars_fragment.glsl"));
  // One mention is the chunk's definition. Releases differ in how they pack depth into RGBA.
  const bool packed = unit.uses("unpackRGBAToDepth") > 1;
  pass.samplers["tDepth"] = {{packed ? Picture::Kind::missing : Picture::Kind::window_depth},
                             "a DepthTexture of three.js"};

  for (const char* name :
       {"packDepthToRGBA", "packDepthToRGB", "packDepthToRG", "unpackRGBAToDepth",
        "unpackRGBToDepth", "unpackRGToDepth", "pack2HalfToRGBA", "unpackRGBATo2Half",
        "transformDirection", "inverseTransformDirection", "transposeMat3", "isPerspectiveMatrix",
        "equirectUv", "precisionSafeLength", "BRDF_Lambert", "F_Schlick"}) {
    const Token* use = unit.find_use(name);
    if (use != nullptr && unit.find(name) == nullptr) throw needs_three(use->location(), name);
  }
}

std::optional<Numbers> numbers_of(const Literal& value);

std::optional<Numbers> numbers_of(const std::vector<Literal>& items) {
  Numbers all;
  for (const Literal& item : items) {
    const std::optional<Numbers> more = numbers_of(item);
    if (!more) return std::nullopt;
    all.insert(all.end(), more->begin(), more->end());
  }
  return all;
}

/// As the constructor of the class of that name makes them.
std::optional<Numbers> construct(const std::string& type, Numbers given) {
  if (type == "Color" && given.size() < 2) {  // Hexadecimal is sRGB, and the shader gets linear.
    if (!given.empty() && (given[0] < 0 || given[0] > 0xFFFFFF)) return std::nullopt;
    const int hex = given.empty() ? 0xFFFFFF : static_cast<int>(given[0]);
    const auto channel = [&](int shift) { return srgb_to_linear((hex >> shift & 255) / 255.0); };
    return Numbers{channel(16), channel(8), channel(0)};
  }
  if (is_one_of(type, {"Vector2", "Vector3", "Vector4"})) {
    const size_t count = given.size();
    given.resize(type.back() - '0');
    if (count < 4 && given.size() == 4) given[3] = 1;
    return given;
  }
  if (is_one_of(type, {"Matrix3", "Matrix4"})) {  // The arguments go row by row.
    const size_t n = type.back() - '0';
    Numbers columns(n * n);
    for (size_t i = 0; i < n * n; ++i) {
      columns[i] = given.size() == n * n ? given[i % n * n + i / n] : i % (n + 1) == 0 ? 1 : 0;
    }
    return columns;
  }
  if (type == "Color" || (type == "Float32Array" && given.size() > 1)) return given;
  return std::nullopt;
}

std::optional<Numbers> numbers_of(const Literal& value) {
  using Kind = Literal::Kind;
  if (value.kind == Kind::number || value.kind == Kind::boolean) {
    return std::isfinite(value.number) ? std::optional(Numbers{value.number}) : std::nullopt;
  }
  if (value.kind != Kind::array && value.kind != Kind::construction) return std::nullopt;
  std::optional<Numbers> items = numbers_of(value.items);
  return items && value.kind == Kind::construction ? construct(value.name, *items) : items;
}

void read_defaults(const Literal& uniforms, const std::string& file, const Unit& unit,
                   ShaderPass& pass) {
  for (const Literal& uniform : uniforms.items) {
    pass.declared.push_back(uniform.key);
    const bool wrapped = uniform.name == "Uniform" && !uniform.items.empty();
    const Literal* value = wrapped ? uniform.items.data() : uniform.find("value");
    const Item* declaration = unit.find(uniform.key);
    const std::optional<Numbers> numbers = value ? numbers_of(*value) : std::nullopt;
    if (declaration == nullptr || !numbers || numbers->empty()) continue;

    // The application sets these each frame; the module's value only holds the place. Some
    // shaders, FXAA among them, say resolution for its reciprocal.
    const bool reciprocal =
        uniform.key == "resolution" && numbers->front() > 0 && numbers->front() < 1;
    if (auto supplied =
            conventional_value(reciprocal ? "texelSize" : uniform.key, declaration->type.text)) {
      pass.values[uniform.key] = *supplied;
      continue;
    }
    std::vector<std::string> pieces;
    for (const double number : *numbers) pieces.push_back(formatted("{}", number));
    pass.values[uniform.key] = {join(pieces, ", "), to_string(Location{file, value->line})};
  }
}

std::vector<std::string> read_defines(const Literal& defines) {
  std::vector<std::string> all;
  for (const Literal& define : defines.items) {
    if (define.kind == Literal::Kind::string) all.push_back(define.key + "=" + define.text());
    if (define.kind == Literal::Kind::number)
      all.push_back(formatted("{}={}", define.key, define.number));
    if (define.kind == Literal::Kind::boolean && define.number != 0)
      all.push_back(define.key + "=true");
  }
  return all;
}

Literal choose_shader(const SourceFile& file, const std::string& entry) {
  std::vector<Literal> shaders = javascript::find_objects(file, "fragmentShader");
  // A pass that copies a shader's properties into its material adds nothing of its own.
  std::vector<std::string> seen;
  std::erase_if(shaders, [&](const Literal& shader) {
    const Literal* code = shader.find("fragmentShader");
    const std::string text = code ? code->text() + code->name : "";
    const bool repeated = std::ranges::find(seen, text) != seen.end();
    seen.push_back(text);
    return repeated || code == nullptr;
  });
  if (shaders.empty()) {
    throw InputError("{} has no object with a fragmentShader, so it is not a three.js shader",
                     file.path.string());
  }
  std::vector<std::string> names;
  for (const Literal& shader : shaders) {
    const Literal* name = shader.find("name");
    names.push_back(!shader.key.empty() ? shader.key
                    : name              ? name->text()
                                        : std::to_string(shader.line));
    if (entry.empty() ? shaders.size() == 1 : entry == names.back()) return shader;
  }
  if (!entry.empty()) throw unknown_name("shader for --entry", entry, names);
  throw InputError("{} has several shaders; choose one with --entry: {}", file.path.string(),
                   join(names, ", "));
}

}  // namespace

void follow_three(Recipe& recipe, const ReadOptions& options) {
  // Current releases compile every shader as 300; old shaders may use words that it reserves.
  recipe.languages = {Language{300, true}, Language{100, true}};
  recipe.includer = chunk_includer(options);
  recipe.prepare = supply_prefix;
}

bool is_three_module(const SourceFile& file) {
  return is_one_of(lowercase(file.path.extension().string()),
                   {".js", ".mjs", ".cjs", ".ts", ".jsx", ".tsx"});
}

ShaderFile read_three_module(const SourceFile& file, const ReadOptions& options) {
  const Literal shader = choose_shader(file, options.entry);
  Recipe recipe{.fragment = javascript::to_code(*shader.find("fragmentShader"), file)};
  if (!options.vertex.empty()) {
    recipe.vertex = find_vertex_stage(file, options);
  } else if (const Literal* vertex = shader.find("vertexShader")) {
    recipe.vertex = javascript::to_code(*vertex, file);
  }
  if (const Literal* defines = shader.find("defines")) recipe.defines = read_defines(*defines);
  follow_three(recipe, options);
  recipe.prepare = [&](Unit& unit, Stage stage, ShaderPass& pass) {
    supply_prefix(unit, stage, pass);
    if (const Literal* uniforms = shader.find("uniforms")) {
      read_defaults(*uniforms, file.path.string(), unit, pass);
    }
  };
  ShaderFile result = assemble(recipe, file, options);
  result.dialect = "three.js module";
  // A define that the module gives a value is a setting, not a switch.
  std::erase_if(result.keywords, [&](const std::vector<std::string>& set) {
    return shader.find("defines") && shader.find("defines")->find(set.back());
  });
  return result;
}

}  // namespace pixref::gpu::dialects::glsl
