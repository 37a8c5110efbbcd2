#pragma once

#include <string>
#include <vector>

#include "core/envelope.h"
#include "core/plan.h"
#include "core/profile.h"
#include "core/shot.h"
#include "cpu/trace.h"

namespace pixref::parity::lessons {

struct Pixel {
  int x = 0;
  int y = 0;

  bool operator==(const Pixel&) const = default;
};

/// "12,34". Throws InputError.
Pixel parse_pixel(std::string_view text);
/// Throws InputError unless the pixel is in a picture of that size.
void require_inside(Pixel pixel, Size size);

struct TraceRow {
  std::string label;
  std::vector<std::string> values;  ///< Up to four.
  std::string remark;
  bool is_color = false;
};

struct TraceStage {
  std::string title;
  std::vector<TraceRow> rows;
};

/// How one pixel came to be, in rows that a terminal or a page can show.
struct PixelTrace {
  std::vector<TraceStage> stages;
  Rgba computed{};  ///< The last value of the trace, before it is stored.
  Rgba stored{};    ///< What the renderer put in the target.
  Rgba lo{};        ///< The envelope there.
  Rgba hi{};
  std::vector<glm::vec2> corners;  ///< Of a mesh's triangle, in pixels, if all are before the eye.

  /// Adds the last stage: the stored value and the interval that a correct GPU stays in.
  void conclude(const Image& rendered, const Envelope& envelope, Pixel pixel,
                const Profile& profile);
};

/// Follows a pixel of the result back through the passes. Throws InputError.
PixelTrace trace_pixel(const Plan& plan, const Inputs& inputs, Pixel pixel, const Profile& profile);
/// Follows a pixel of a drawn mesh from the vertices of its triangle. Throws InputError.
PixelTrace trace_pixel(const Mesh& mesh, const Shot& shot, Format format, Pixel pixel,
                       const Profile& profile);

/// The same up to the computed value. `shaded` is from shade_vertices.
PixelTrace follow_pixel(const Mesh& mesh, std::span<const ShadedVertex> shaded, const Shot& shot,
                        Pixel pixel);
/// Where a clip-space position lies in a picture, from its top left corner.
glm::vec2 in_pixels(const glm::vec4& position, Size size);

/// For each pass, the pixel that lies under `pixel` of the result. `passes` is from render_passes.
std::vector<Pixel> pixels_behind(const Plan& plan, const Inputs& inputs,
                                 std::span<const Image> passes, Pixel pixel);
/// The steps of one pass for one pixel, ending with its result.
std::vector<TraceRow> describe(const Plan& plan, size_t index, const cpu::Trace& trace);

/// "input", "depth", or the name of a pass.
std::string source_name(const Plan& plan, Source source);
TraceRow number_row(std::string label, std::span<const float> values, std::string remark = "");
TraceRow color_row(std::string label, const Rgba& color, std::string remark = "");

}  // namespace pixref::parity::lessons
