#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/image.h"
#include "gpu/dialects/dialect.h"
#include "gpu/user/guard.h"

namespace pixref::gpu {

class Device;
using dialects::Origin;

struct ShaderOptions {
  dialects::ReadOptions read;
  /// Loads the image that `-u`, or a pipeline, gives to a sampler. Each is loaded once.
  std::function<Image(const std::string& name)> load_image;
  Guard guard;  ///< May be empty.
};

enum class Precision { promoted, as_written };

enum class Phase { upload, draw, readback };

struct DrawOptions {
  /// Each "name=value", as `-u` takes it. A later one overrides an earlier. A sampler takes an
  /// image file, `@input`, `@previous`, `@depth`, or `@` and the name of an earlier pass.
  std::vector<std::string> uniforms;
  Format format = Format::rgba32f;
  Format intermediate = Format::rgba32f;
  Filter filter = Filter::linear;  ///< Of samplers that declare none.
  bool force_filter = false;       ///< Of those that do, too.
  Edge edge = Edge::clamp;         ///< Of samplers that declare none.
  double time = 0;
  double near = 0.1;  ///< The planes for a shader that reads a depth buffer.
  double far = 1000;
  Precision precision = Precision::promoted;  ///< Of GLSL ES: all highp, or as written.
  std::array<float, 2> uv_offset{};           ///< Added to every pass's uv, in its pixels.

  /// For a shader that stands in for one pass of an effect: the size of the last target, and that
  /// pass's inputs after the first. They go to the otherwise unbound samplers, in declared order.
  std::optional<Size> size;
  std::vector<const Image*> more_inputs;

  /// An integer target cannot show that a pixel was never written, so draw twice with two of these.
  /// A float target starts as NaN.
  Rgba poison = {1, 0, 1, 0.5};
  /// Called with what each draw made, if set.
  std::function<void(const std::string& pass, const Image& image)> on_pass;
  /// If set, it is given each piece of work to call, and so can time it. The device is idle before
  /// and after.
  std::function<void(Phase phase, const std::function<void()>& work)> on_phase;
};

/// What one uniform, sampler, attribute or varying of a pass is given.
struct Binding {
  enum class Kind { uniform, sampler, attribute, varying };
  enum class From { user, file, engine, nowhere };

  std::string pass;
  size_t pass_index = 0;  ///< In Shader::pass_names.
  Kind kind = Kind::uniform;
  std::string name;
  std::string type;  ///< "vec2", "float[5]".
  From from = From::nowhere;
  std::string value;   ///< "1/width, 0" or "the input, linear, clamp".
  std::string source;  ///< "-u", "blur.frag:3", "supplied by raylib".

  // For uniforms only.
  std::vector<double> numbers;
  bool boolean = false;
  bool whole = false;
  std::optional<std::array<double, 2>> range;
};

/// A mesh's vertices for a user's vertex stage. Matrices are column by column.
struct Vertices {
  std::span<const std::array<float, 3>> positions;
  std::span<const std::array<float, 3>> normals;  ///< May be empty.
  std::span<const std::array<float, 2>> uvs;      ///< May be empty.
  std::array<float, 16> model;
  std::array<float, 16> view;
  std::array<float, 16> projection;
  Size viewport;
};

/// A user's shader, in any dialect: compiled once, drawn many times. Its members throw InputError
/// and CannotJudge. The device must outlive it.
class Shader {
 public:
  /// Several files are passes in order, each reading the one before. A .toml file is a pipeline.
  Shader(Device& device, const std::vector<std::filesystem::path>& files,
         ShaderOptions options = {});
  Shader(Shader&&) noexcept;
  Shader& operator=(Shader&&) noexcept;
  ~Shader();

  /// The last pass's picture, with row 0 on top whatever the dialect.
  Image draw(const Inputs& inputs, const DrawOptions& options = {});
  /// The clip-space position, with y up, that the first pass's vertex stage gives each vertex.
  std::vector<std::array<float, 4>> transform(const Vertices& vertices,
                                              const DrawOptions& options = {});

  /// How a draw on inputs of that size would bind everything that the passes use. What has no
  /// value is listed as from `nowhere`, where `draw` would throw.
  std::vector<Binding> bindings(Size size, const DrawOptions& options = {});

  const std::string& name() const;  ///< The files, for messages.
  std::string dialect() const;
  Origin origin() const;
  /// Its engine's textures hold colour times alpha, so only opaque inputs mean the same to it as
  /// to an effect.
  bool premultiplied_alpha() const;
  int draws() const;  ///< Passes, with their repeats.
  std::vector<std::string> pass_names() const;
  std::vector<std::string> notes() const;
  /// Sets of keywords, of which one each is defined at a time. An empty string stands for none.
  std::vector<std::vector<std::string>> keywords() const;
  /// The code that is compiled, less comments, layout and the branches that are switched off.
  std::string preprocessed() const;
  /// Every file that was read, includes too.
  const std::vector<std::filesystem::path>& files() const;

  bool needs_depth(const DrawOptions& options = {});
  bool uses_time();
  bool has_vertex_stage() const;  ///< Of the user's own.
  /// Whether Precision::as_written can differ from Precision::promoted.
  bool has_reduced_precision() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Whether a file's extension is one that shaders have. A pipeline's .toml is not.
bool has_shader_extension(const std::filesystem::path& path);

}  // namespace pixref::gpu
