#pragma once

#include <array>
#include <filesystem>
#include <map>

#include <optional>
#include <string>
#include <vector>

#include "gpu/executor.h"
#include "parity/check.h"
#include "parity/geometry/drawing.h"

namespace pixref::app::viewer {

/// Of generated inputs, unless another is asked for.
inline constexpr Size kViewSize = {512, 512};

/// "1,0.5", as -p and -u take it.
std::string to_text(const std::vector<double>& numbers);

/// All that decides what the viewer shows.
struct Request {
  std::optional<parity::Against> effect;  ///< None for a shader that stands for no effect.
  std::vector<std::string> shader;        ///< A user's files, or none for the built-in shaders.
  parity::CheckOptions options;           ///< With one input, and a format.
  gpu::DrawOptions drawing;
  std::optional<gpu::Filter> filter;
  std::map<std::string, std::vector<double>> uniforms;  ///< From the sliders.
  parity::MeshChoice mesh;
  std::optional<int> pass;  ///< None for the last.
  gpu::Path path = gpu::Path::fragment;

  bool draws_mesh() const { return effect && effect->chain().draws_mesh(); }
};

/// The pictures of one request.
struct Snapshot {
  std::string title;  ///< What was drawn, with the settings that were changed.
  Image cpu;          ///< The input, if there is no reference.
  Image gpu;
  bool has_reference = false;
  /// Judging takes longer than drawing, so it is left until the request stops changing.
  std::optional<parity::Result> result;
  std::optional<Envelope> envelope;
  std::array<Image, 3> panes;  ///< In rgba8: those two, and the error if there is a reference.

  double cpu_milliseconds = 0;
  double gpu_milliseconds = 0;
  std::vector<std::string> passes;
  std::vector<gpu::Binding> uniforms;  ///< Those of a user's shader that a slider can set.
  bool uses_time = false;
};

/// Turns requests into snapshots, and keeps the files that they name loaded.
class Renderer {
 public:
  Renderer(gpu::Device device, gpu::ShaderOptions reading);

  const gpu::DeviceInfo& device() const { return device_.info(); }
  /// Throws InputError and CannotJudge.
  Snapshot render(const Request& request, bool judged);
  /// Whether a file has been saved since `render` read it. It is then read again.
  bool files_changed();

 private:
  void load(const Request& request);
  void watch(const std::filesystem::path& path);
  void draw_effect(const Request& request, bool judged, Snapshot& snapshot);
  void draw_shader(const Request& request, bool judged, Snapshot& snapshot);
  void draw_mesh(const Request& request, bool judged, Snapshot& snapshot);
  gpu::DrawOptions bind_uniforms(const Request& request, Snapshot& snapshot);

  gpu::Device device_;
  gpu::ShaderOptions reading_;
  std::vector<std::string> shader_files_;
  std::optional<gpu::Shader> shader_;
  std::string input_name_;
  Inputs inputs_;
  std::string mesh_name_;
  Mesh mesh_;

  std::map<std::filesystem::path, std::filesystem::file_time_type> watched_;
};

}  // namespace pixref::app::viewer
