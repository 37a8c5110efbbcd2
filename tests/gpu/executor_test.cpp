#include "gpu/executor.h"

#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "gpu/assembly.h"
#include "gpu/kernel.h"
#include "gpu/program.h"
#include "gpu/texture.h"
#include "tests/gpu/cases.h"

namespace pixref::gpu {
namespace {

/// Infinite if either has a NaN.
float largest_difference(const Image& a, const Image& b) {
  float largest = 0;
  for (int y = 0; y < a.height(); ++y) {
    for (int x = 0; x < a.width(); ++x) {
      const Rgba p = a.at(x, y);
      const Rgba q = b.at(x, y);
      for (int c = 0; c < 4; ++c) {
        largest =
            std::isunordered(p[c], q[c]) ? INFINITY : std::max(largest, std::abs(p[c] - q[c]));
      }
    }
  }
  return largest;
}

/// A letter for each pass's role, and a space between stages.
std::string stages_of(const Chain& chain, Format intermediate = Format::rgba32f) {
  std::string text;
  for (const Stage& stage :
       fuse(chain.plan(noise({16, 16}), Format::rgba8, intermediate), 16, 32768)) {
    for (const Role role : stage.roles) text += "hSgt"[std::to_underlying(role)];
    text += ' ';
  }
  return std::string(trim(text));
}

TEST(Fusion, JoinsWhatItCan) {
  EXPECT_EQ(stages_of(Chain("invert+sepia+dither")), "hhh");
  EXPECT_EQ(stages_of(Chain("gaussian-blur")), "Sg");
  EXPECT_EQ(stages_of(Chain("bloom+noir")), "hSgtt");
  EXPECT_EQ(stages_of(Chain("sobel")), "hggt");
  EXPECT_EQ(stages_of(Chain("dof-blur-buffer")), "g Sg h");
}

TEST(Fusion, StopsWhereItMust) {
  EXPECT_EQ(stages_of(Chain("gaussian-blur"), Format::rgba8), "g g");
  EXPECT_EQ(stages_of(Chain("gaussian-blur", {"sigma=30"})), "g g");
  EXPECT_EQ(stages_of(Chain("invert+directional-blur")), "h g");
  // The last pass of the bloom reads the inverted picture, so that has to be stored.
  EXPECT_EQ(stages_of(Chain("invert+bloom", {"downscale=2"})), "h h g Sg h");
}

TEST(Kernels, TheCasesReachEveryShader) {
  std::set<std::string> reached = {"copy.glsl"};
  for (const Chain& chain : cases()) {
    for (const Pass& pass : chain.plan(noise({8, 8}), Format::rgba8).passes) {
      reached.insert(pass.kernel + ".glsl");
    }
  }
  for (const EmbeddedFile& file : shader_files().files) {
    if (file.name.contains('/') || !file.name.ends_with(".glsl")) continue;
    EXPECT_TRUE(reached.contains(std::string(file.name))) << file.name;
  }
}

TEST(Executor, FusedComputeShadersAgreeWithFragmentShaders) {
  Device device;
  const Inputs inputs = noise({37, 53}, Format::rgba32f);  // More than one work group each way.
  for (const Chain& chain : cases()) {
    const Plan plan = chain.plan(inputs, Format::rgba32f);
    // A last-bit change of a coordinate can move a filter weight by 1/256.
    const bool filters =
        shader_files().at(plan.passes.back().kernel + ".glsl").contains("sample_") ||
        Kernel(plan.passes.back().kernel).stretches;
    EXPECT_LT(largest_difference(render(device, plan, inputs),
                                 render(device, plan, inputs, Path::compute)),
              filters ? 8e-3 : 1e-5)
        << chain.name() << ' ' << join(chain.assignments(), " ");
  }
}

// The executor uses these only on hardware.
TEST(Assembly, LongRunsAgreeWithFragmentShaders) {
  Device device;
  Context& context = device.context();
  const Inputs inputs = noise({70, 53}, Format::rgba32f);
  const Texture source(context, inputs.color);
  for (const Chain& chain :
       {Chain("bloom", {"edge=mirror"}), Chain("box-blur", {"axis=x"}), Chain("convolve")}) {
    const Plan plan = chain.plan(inputs, Format::rgba32f);
    const Assembly assembly = assemble_compute(plan, fuse(plan, 16, 32768).at(0), Runs::long_ones);
    const Program& program = context.program({{GL_COMPUTE_SHADER, assembly.text}});
    const Target target(context, plan.size(), plan.format());
    target.begin();
    for (const auto& [name, value] : assembly.uniforms) program.set(name, value.numbers);
    program.set("target_size", {70, 53});
    source.bind(0);
    glBindImageTexture(0, target.texture().id(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA32F);
    glDispatchCompute(70 / assembly.block.width + 1, 53 / assembly.block.height + 1, 1);
    glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
    EXPECT_LT(largest_difference(target.texture().read(), render(device, plan, inputs)), 1e-5)
        << chain.name();
  }
}

TEST(Executor, ALongChainReusesTargetsWithoutChangingTheResult) {
  Device device;
  const Inputs inputs = noise({21, 9});
  const Plan plan = Chain("bloom+box-blur+sobel+bloom").plan(inputs, Format::rgba32f);
  EXPECT_TRUE(render(device, plan, inputs) == render_passes(device, plan, inputs).back());
}

TEST(Executor, DrawsNewInputs) {
  Device device;
  Inputs inputs = {Image({3, 2}, Format::rgba8, {1, 0, 0, 1})};
  Executor executor(device, Chain("invert").plan(inputs, Format::rgba8), inputs);
  inputs.color.set(2, 0, {0, 0, 1, 0});
  executor.upload(inputs);
  executor.draw();
  EXPECT_EQ(executor.read_pass(0).at(2, 0), (Rgba{1, 1, 0, 0}));
  EXPECT_EQ(executor.read_pass(0).at(2, 1), (Rgba{0, 1, 1, 1}));
}

TEST(MesaExecutor, SoftpipeRefusesCompute) {
  Device device("softpipe");
  const Inputs inputs = noise({2, 2});
  EXPECT_THROW(render(device, Chain("invert").plan(inputs, Format::rgba8), inputs, Path::compute),
               CannotJudge);
}

}  // namespace
}  // namespace pixref::gpu
