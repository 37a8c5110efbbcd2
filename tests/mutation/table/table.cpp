// Judges the mutants as pixref does and as image tests usually do, and prints the errors of each.
// With any argument it also prints each mutant's result.

#include <algorithm>
#include <cstdio>

#include "core/formatted.h"
#include "core/text.h"
#include "parity/metrics/metrics.h"
#include "parity/subject.h"
#include "tests/mutation/corpus/corpus.h"

namespace pixref::test {
namespace {

/// How far an 8-bit picture is from the reference's, at worst over the inputs.
struct Distance {
  float steps = 0;
  double mean_flip = 0;
};

struct Method {
  std::string name;
  std::function<bool(const Distance&)> rejects;
  int false_alarms = 0;
  int misses = 0;

  void count(bool right, bool rejected) {
    false_alarms += right && rejected ? 1 : 0;
    misses += !right && !rejected ? 1 : 0;
  }
};

/// The other methods get the same inputs as pixref, and whichever alpha suits the shader.
Distance distance_of(const parity::UserShader& user, const Mutant& mutant) {
  const parity::Subject subject(user, mutant.against, mutant.options.intermediate);
  gpu::DrawOptions how = subject.options(Format::rgba8);
  if (mutant.options.profile.honours_mediump) how.precision = gpu::Precision::as_written;
  const std::vector<parity::Against> choices = subject.against().alpha_choices();
  std::vector<float> steps(choices.size());
  Distance distance;
  const auto range = mutant.options.format ? parity::Range::hdr : parity::Range::unit;
  for (const std::string& name : parity::InputChoice{}.resolve(range)) {
    const Inputs inputs = parity::adapted(parity::load_input(name), name, Format::rgba8);
    Image actual = subject.draw(inputs, how);
    for (size_t i = 0; i < choices.size(); ++i) {
      const parity::Expectation expectation(choices[i], inputs, Format::rgba8,
                                            subject.intermediate());
      const Image expected = expectation.picture();
      const Envelope exact = {expected, expected, std::vector<uint8_t>(expected.size().pixels())};
      const auto channels =
          expectation.ignores_alpha() ? parity::Channels::color : parity::Channels::all;
      const auto worst = judge(actual, exact, channels).worst;
      steps[i] = std::max(steps[i], worst ? worst->excess : 0);
      if (i > 0) continue;
      distance.mean_flip =
          std::max(distance.mean_flip, parity::perception({&expected, &actual}).flip_mean);
    }
  }
  distance.steps = std::ranges::min(steps);
  return distance;
}

std::vector<Method> usual_methods() {
  std::vector<Method> methods;
  for (const float most : {0.0F, 1.0F, 2.0F}) {
    methods.push_back({formatted("at most {}/255 apart", most),
                       [most](const Distance& distance) { return distance.steps > most + 0.5F; }});
  }
  for (const double most : {0.01, 0.05}) {
    methods.push_back({formatted("mean FLIP at most {}", most),
                       [most](const Distance& distance) { return distance.mean_flip > most; }});
  }
  return methods;
}

void print_table(bool verbose) {
  gpu::Device device;
  Method ours{"pixref"};
  std::vector<Method> methods = usual_methods();
  int right = 0;
  int wrong = 0;
  int listed = 0;
  int named = 0;
  int proven = 0;
  int false_causes = 0;
  for (const std::string& family : mutant_families()) {
    for (const Mutant& mutant : mutants_of(family)) {
      gpu::Shader shader = mutant.compile(device);
      const parity::UserShader user = {shader, {}, mutant.filter};
      const parity::Result result = parity::guarded(
          family, [&] { return check_shader(user, mutant.against, mutant.options); });
      ++(mutant.is_right() ? right : wrong);
      ours.count(mutant.is_right(), result.verdict != parity::Verdict::pass);
      const Distance distance = distance_of(user, mutant);
      for (Method& method : methods) method.count(mutant.is_right(), method.rejects(distance));
      if (verbose) {
        std::puts(formatted("{} ({}) {}: {} in {:.2f} s\n    {}", family, join(mutant.causes, ","),
                            mutant.description, to_string(result.verdict), result.seconds,
                            join(describe(result), "\n    "))
                      .c_str());
      }
      if (mutant.is_right()) continue;
      const parity::Cause cause = result.cause.value_or(parity::Cause{});
      const bool is_true = std::ranges::count(mutant.causes, to_string(cause.kind)) > 0;
      false_causes += cause.proven && !is_true ? 1 : 0;
      if (mutant.causes.back() == "unknown") continue;
      ++listed;
      named += is_true ? 1 : 0;
      proven += is_true && cause.proven ? 1 : 0;
    }
  }
  methods.insert(methods.begin(), ours);
  std::string text =
      formatted("{}\n\n| method | false alarms, of {} | misses, of {} |\n|---|---|---|\n",
                device.info().name, right, wrong);
  for (const Method& method : methods) {
    text += formatted("| {} | {} | {} |\n", method.name, method.false_alarms, method.misses);
  }
  std::puts(formatted("{}\nOf {} faults of a known kind, {} are named and {} proven. False causes "
                      "stated as fact: {}.",
                      text, listed, named, proven, false_causes)
                .c_str());
}

}  // namespace
}  // namespace pixref::test

int main(int argc, char**) {
  try {
    pixref::test::print_table(argc > 1);
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
