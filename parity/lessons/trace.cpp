#include "parity/lessons/trace.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/error.h"
#include "core/text.h"
#include "cpu/envelope.h"

namespace pixref::parity::lessons {
namespace {

using Kind = cpu::TraceStep::Kind;

bool is_depth(const Plan& plan, Source source) {
  return source == kDepthInput || (source >= 0 && plan.passes[source].format == Format::r32f);
}

std::string weight_of(const cpu::TraceStep& step) { return formatted("× {:.4g}", step.weight); }

TraceRow read_row(const Plan& plan, Source source, const cpu::TraceStep& step, bool weighted) {
  const std::string name = source_name(plan, source);
  TraceRow row =
      number_row(step.kind == Kind::fetch
                     ? formatted("fetch {} ({:g}, {:g})", name, step.x - 0.5, step.y - 0.5)
                     : formatted("sample {} ({:.2f}, {:.2f})", name, step.x, step.y),
                 std::span(step.values).first(is_depth(plan, source) ? 1 : 4),
                 weighted ? weight_of(step) : "");
  row.is_color = row.values.size() == 4;
  return row;
}

/// A stored value, exactly: as its codes, or with every digit that a float has.
TraceRow stored_row(std::string label, const Image& image, Pixel pixel) {
  TraceRow row{std::move(label)};
  for (int c = 0; c < 4; ++c) {
    const int index = 4 * pixel.x + c;
    if (is_float(image.format())) {
      row.values.push_back(formatted("{}", image.at(pixel.x, pixel.y)[c]));
    } else if (image.format() == Format::rgba16) {
      row.values.push_back(std::to_string(image.row<uint16_t>(pixel.y)[index]));
    } else {
      row.values.push_back(std::to_string(image.row<uint8_t>(pixel.y)[index]));
    }
  }
  return row;
}

std::string_view how_stored(Format format) {
  if (format == Format::rgba8) return "clamped to 0..1, times 255, rounded";
  if (format == Format::rgba16) return "clamped to 0..1, times 65535, rounded";
  if (format == Format::srgb8) return "clamped to 0..1, sRGB-encoded, times 255, rounded";
  return format == Format::rgba16f ? "rounded to 16-bit floats" : "";
}

}  // namespace

Pixel parse_pixel(std::string_view text) {
  const std::vector<std::string> pieces = split(text, ',');
  const auto coordinate = [&](const std::string& piece) {
    const auto number = parse_number(piece);
    if (pieces.size() != 2 || !number || *number < 0 || *number >= kMaxImageSide ||
        *number != std::floor(*number)) {
      throw InputError("a pixel is X,Y, two whole numbers from 0 to {}, not '{}'",
                       kMaxImageSide - 1, text);
    }
    return static_cast<int>(*number);
  };
  return {coordinate(pieces.front()), coordinate(pieces.back())};
}

void require_inside(Pixel pixel, Size size) {
  if (pixel.x < 0 || pixel.y < 0 || pixel.x >= size.width || pixel.y >= size.height) {
    throw InputError("pixel {},{} is outside the {} picture, whose last pixel is {},{}", pixel.x,
                     pixel.y, to_string(size), size.width - 1, size.height - 1);
  }
}

std::string source_name(const Plan& plan, Source source) {
  if (source >= 0) return plan.passes[source].name;
  return source == kColorInput ? "input" : "depth";
}

TraceRow number_row(std::string label, std::span<const float> values, std::string remark) {
  TraceRow row{.label = std::move(label), .remark = std::move(remark)};
  for (const float value : values) {
    row.values.push_back(std::abs(value) < 1e6F ? formatted("{:.4f}", value + 0.0F)
                                                : formatted("{:.4g}", value));
  }
  return row;
}

TraceRow color_row(std::string label, const Rgba& color, std::string remark) {
  TraceRow row = number_row(std::move(label), color, std::move(remark));
  row.is_color = true;
  return row;
}

std::vector<TraceRow> describe(const Plan& plan, size_t index, const cpu::Trace& trace) {
  const Pass& pass = plan.passes[index];
  const auto is_read = [](const cpu::TraceStep& step) { return step.kind != Kind::note; };
  const bool sums = trace.steps.size() > 1 && std::ranges::all_of(trace.steps, [&](const auto& s) {
                      return is_read(s) && s.input == trace.steps.front().input;
                    });

  std::vector<TraceRow> rows;
  size_t first_note = 0;
  for (const cpu::TraceStep& step : trace.steps) {
    if (is_read(step)) {
      rows.push_back(read_row(plan, pass.inputs[step.input], step, sums || step.weight != 1));
      first_note = rows.size();
      continue;
    }
    TraceRow note = number_row(step.label, step.values, step.weight != 1 ? weight_of(step) : "");
    note.is_color = step.values.size() == 4;
    // A note that is made once for each channel becomes one row.
    const auto earlier = std::ranges::find(rows.begin() + static_cast<ptrdiff_t>(first_note),
                                           rows.end(), step.label, &TraceRow::label);
    if (earlier != rows.end() && earlier->values.size() + note.values.size() <= 4) {
      earlier->values.push_back(note.values.front());
    } else {
      rows.push_back(std::move(note));
    }
  }
  const char* remark = sums ? "the weighted sum" : "";
  rows.push_back(pass.format == Format::r32f
                     ? number_row("result", std::span(trace.result).first(1), remark)
                     : color_row("result", trace.result, remark));
  return rows;
}

std::vector<Pixel> pixels_behind(const Plan& plan, const Inputs& inputs,
                                 std::span<const Image> passes, Pixel pixel) {
  std::vector<Pixel> pixels(plan.passes.size(), pixel);
  for (size_t index = pixels.size(); index-- > 0;) {
    const Pass& pass = plan.passes[index];
    const auto [x, y] = pixels[index];
    // Of the texels that a pass reads from an earlier one, follow the nearest to its own place.
    std::vector<double> nearest(index, std::numeric_limits<double>::infinity());
    for (const cpu::TraceStep& step : cpu::trace(plan, index, inputs, passes, x, y).steps) {
      const Source source = pass.inputs[step.input];
      if (step.kind == Kind::note || source < 0) continue;
      const auto [width, height] = plan.passes[source].size;
      const double distance = std::hypot(step.x - (x + 0.5) * width / pass.size.width,
                                         step.y - (y + 0.5) * height / pass.size.height);
      if (distance >= nearest[source]) continue;
      nearest[source] = distance;
      pixels[source] = {std::clamp(static_cast<int>(step.x), 0, width - 1),
                        std::clamp(static_cast<int>(step.y), 0, height - 1)};
    }
  }
  return pixels;
}

void PixelTrace::conclude(const Image& rendered, const Envelope& envelope, Pixel pixel,
                          const Profile& profile) {
  stored = rendered.at(pixel.x, pixel.y);
  lo = envelope.lo.at(pixel.x, pixel.y);
  hi = envelope.hi.at(pixel.x, pixel.y);
  TraceStage stage{formatted("Stored as {}, and what a correct GPU may store ({} profile)",
                             to_string(rendered.format()), profile.name),
                   {stored_row("stored", rendered, pixel)}};
  stage.rows.back().remark = how_stored(rendered.format());

  const uint8_t flags = envelope.flags[static_cast<size_t>(pixel.y) * rendered.width() + pixel.x];
  if ((flags & Envelope::kUnbounded) != 0) {
    stage.rows.push_back({"allowed", {}, "anything: a NaN or an infinity reaches this pixel"});
  } else {
    stage.rows.push_back(stored_row("lowest allowed", envelope.lo, pixel));
    stage.rows.push_back(stored_row("highest allowed", envelope.hi, pixel));
    if ((flags & Envelope::kUndecided) != 0) {
      stage.rows.back().remark = "undecided: a comparison is too close to call";
    }
  }
  stages.push_back(std::move(stage));
}

PixelTrace trace_pixel(const Plan& plan, const Inputs& inputs, Pixel pixel,
                       const Profile& profile) {
  require_inside(pixel, plan.size());
  const std::vector<Image> passes = cpu::render_passes(plan, inputs);
  const std::vector<Pixel> pixels = pixels_behind(plan, inputs, passes, pixel);
  PixelTrace whole;
  for (size_t i = 0; i < passes.size(); ++i) {
    const Pass& pass = plan.passes[i];
    const auto [x, y] = pixels[i];
    const cpu::Trace trace = cpu::trace(plan, i, inputs, passes, x, y);
    whole.computed = trace.result;
    whole.stages.push_back(
        {formatted("Pass {} of {}, {}: pixel ({}, {}) of a {} {} target", i + 1, passes.size(),
                   pass.name == pass.effect ? pass.name : pass.effect + "." + pass.name, x, y,
                   to_string(pass.size), to_string(pass.format)),
         describe(plan, i, trace)});
  }
  whole.conclude(cpu::render(plan, inputs), cpu::envelope(plan, inputs, {.profile = profile}),
                 pixel, profile);
  return whole;
}

}  // namespace pixref::parity::lessons
