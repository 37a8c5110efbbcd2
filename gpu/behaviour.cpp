#include "gpu/behaviour.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <set>

#include "gpu/kernel.h"
#include "gpu/program.h"
#include "gpu/texture.h"

namespace pixref::gpu {
namespace {

/// In the order of gpu/shaders/probe/probe.glsl.
enum class Probe { copy, sample, uv, maths };

constexpr int kQuestions = 4096;

Image row_of(int width, const std::function<Rgba(int)>& pixel, Format format = Format::rgba32f) {
  Image image({width, 1}, format);
  for (int x = 0; x < width; ++x) image.set(x, 0, pixel(x));
  return image;
}

Image ask(Context& context, Probe probe, const Image& questions, Format format = Format::rgba32f,
          const Image* source = nullptr, Filter filter = Filter::linear) {
  const Program& program =
      context.program({{GL_VERTEX_SHADER, std::string(shader_files().at("probe/uv.vert"))},
                       {GL_FRAGMENT_SHADER, std::string(shader_files().at("probe/probe.glsl"))}});
  const Texture asked(context, questions);
  const Texture sampled(context, source != nullptr ? *source : questions);
  const Target target(context, questions.size(), format);
  asked.bind(0);
  sampled.bind(1, {.filter = filter});
  program.set("source", {1});
  program.set("probe", {static_cast<double>(probe)});
  target.begin();
  context.draw_triangle();
  return target.texture().read();
}

/// The largest of `value(x)` over a row.
double largest(const Image& row, const std::function<double(int)>& value) {
  double most = 0;
  for (int x = 0; x < row.width(); ++x) most = std::max(most, value(x));
  return most;
}

/// Counts the different values met on the way from a black texel to a white one.
int subtexel_bits(Context& context, Format format) {
  const Image source = row_of(2, [](int x) { return Rgba{static_cast<float>(x)}; }, format);
  const Image way =
      row_of(kQuestions, [](int x) { return Rgba{0.25F + 0.5F * x / kQuestions, 0.5}; });
  const Image answers = ask(context, Probe::sample, way, Format::rgba32f, &source);
  std::set<float> values;
  for (int x = 0; x < kQuestions; ++x) values.insert(answers.at(x, 0)[0]);
  return values.size() == kQuestions ? 0 : static_cast<int>(std::lround(std::log2(values.size())));
}

double bilinear_error(Context& context) {
  constexpr int kSide = 16;
  std::minstd_rand random(1);  // NOLINT(bugprone-random-generator-seed): the probe must repeat.
  const auto next = [&] { return static_cast<float>(random() % 65536) / 65536; };
  Image source({kSide, kSide}, Format::rgba8);
  for (int i = 0; i < kSide * kSide; ++i) source.set(i % kSide, i / kSide, {next()});
  const auto inner = [&] { return (0.5F + next() * (kSide - 1)) / kSide; };
  const Image places = row_of(kQuestions, [&](int) { return Rgba{inner(), inner()}; });
  const Image answers = ask(context, Probe::sample, places, Format::rgba32f, &source);
  return 255 * largest(answers, [&](int i) {
           const float x = places.at(i, 0)[0] * kSide - 0.5F;
           const float y = places.at(i, 0)[1] * kSide - 0.5F;
           const int left = static_cast<int>(x);
           const int top = static_cast<int>(y);
           const auto along = [&](int row) {
             return std::lerp(source.at(left, row)[0], source.at(left + 1, row)[0], x - left);
           };
           return std::abs(answers.at(i, 0)[0] - std::lerp(along(top), along(top + 1), y - top));
         });
}

/// At the centres of cells of 8 in a row of 1920, as a pixelating shader samples.
double boundary_takes_lower(Context& context) {
  constexpr int kCells = 240;
  const Image source = row_of(8 * kCells, [](int x) { return Rgba{static_cast<float>(x)}; });
  const Image centres = row_of(kCells, [](int i) { return Rgba{(i + 0.5F) / kCells, 0.5}; });
  const Image answers =
      ask(context, Probe::sample, centres, Format::rgba32f, &source, Filter::nearest);
  double lower = 0;
  for (int i = 0; i < kCells; ++i) lower += answers.at(i, 0)[0] < 8 * i + 4 ? 1 : 0;
  return lower / kCells;
}

double uv_error(Context& context) {
  const Image answers = ask(context, Probe::uv, Image({kUvProbeWidth, 1}, Format::rgba8, {}));
  return largest(answers, [&](int x) {
    return std::abs(double{answers.at(x, 0)[0]} * kUvProbeWidth - (x + 0.5));
  });
}

void measure_stores(Context& context, Behaviour& behaviour) {
  const Image ramp = row_of(kQuestions, [](int x) { return Rgba{(x + 0.37F) / kQuestions}; });
  const auto value = [&](int x) { return double{ramp.at(x, 0)[0]}; };
  const auto code = [](const Image& image, int x) { return image.row<uint8_t>(0)[4 * x]; };

  const Image bytes = ask(context, Probe::copy, ramp, Format::rgba8);
  behaviour.store_below = largest(ramp, [&](int x) { return 255 * value(x) - code(bytes, x); });
  behaviour.store_above = largest(ramp, [&](int x) { return code(bytes, x) - 255 * value(x); });

  const Image halves = ask(context, Probe::copy, ramp, Format::rgba16f);
  behaviour.half_truncates =
      largest(ramp, [&](int x) { return halves.at(x, 0)[0] - value(x); }) == 0;

  const Image encoded = ask(context, Probe::copy, ramp, Format::srgb8);
  behaviour.srgb_encode_error = largest(
      ramp, [&](int x) { return std::abs(code(encoded, x) - 255 * linear_to_srgb(value(x))); });
  const Image decoded = ask(context, Probe::copy, encoded);
  behaviour.srgb_decode_error = largest(ramp, [&](int x) {
    return std::abs(255 * linear_to_srgb(decoded.at(x, 0)[0]) - code(encoded, x));
  });
}

}  // namespace

Behaviour measure_behaviour(Device& device) {
  Context& context = device.context();
  Behaviour behaviour = {.subtexel_bits_rgba8 = subtexel_bits(context, Format::rgba8),
                         .subtexel_bits_float = subtexel_bits(context, Format::rgba32f),
                         .bilinear_error = bilinear_error(context),
                         .boundary_takes_lower = boundary_takes_lower(context),
                         .uv_error = uv_error(context)};
  measure_stores(context, behaviour);

  constexpr std::array<Rgba, 3> kOperands = {{{2.5, 1}, {0, 0}, {-0.5, 2}}};
  const Image answers =
      ask(context, Probe::maths, row_of(3, [&](int i) { return kOperands.at(i); }));
  behaviour.round_tie = answers.at(0, 0)[0];
  behaviour.pow_zero = answers.at(1, 0)[1];
  behaviour.pow_negative = answers.at(2, 0)[1];
  return behaviour;
}

}  // namespace pixref::gpu
