#include <gtest/gtest.h>

#include "gpu/program.h"
#include "gpu/texture.h"

namespace pixref::gpu {
namespace {

Image ramp(Format format) {
  Image image({5, 3}, format);
  for (int y = 0; y < 3; ++y) {
    for (int x = 0; x < 5; ++x) image.set(x, y, {x / 5.0F + y / 20.0F, y / 3.0F, 0.3F, 0.6F});
  }
  return image;
}

TEST(Device, TheFirstListedIsTheDefault) {
  EXPECT_EQ(Device::all().front().info().name, Device().info().name);
}

TEST(Device, AnUnknownNameListsTheKnownOnes) {
  try {
    const Device device("abacus");
    FAIL() << device.info().name;
  } catch (const InputError& error) {
    EXPECT_TRUE(std::string(error.what()).contains(Device().info().name)) << error.what();
  }
}

TEST(MesaDevice, BothSoftwareDriversOpenAtOnce) {
  const Device softpipe("softpipe");
  const Device llvmpipe("LLVMpipe");
  EXPECT_EQ(softpipe.info().name, "softpipe");
  EXPECT_TRUE(llvmpipe.info().name.starts_with("llvmpipe"));
  EXPECT_TRUE(softpipe.info().software && llvmpipe.info().software);
}

TEST(Texture, EveryFormatComesBackUnchangedInEveryKindOfContext) {
  for (Device& device : Device::all()) {
    for (const Api api : {Api::core, Api::compatibility, Api::es}) {
      for (const Format format : {Format::rgba8, Format::srgb8, Format::rgba16, Format::rgba16f,
                                  Format::rgba32f, Format::r32f}) {
        SCOPED_TRACE(formatted("{} {} {}", device.info().name, int(api), to_string(format)));
        const Image image = ramp(format);
        const Texture texture(device.context(api), image, Rows::bottom_first);
        EXPECT_TRUE(texture.read(Rows::bottom_first) == image);
        EXPECT_EQ(texture.read().at(1, 0), image.at(1, 2));

        const Target target(device.context(api), image.size(), format);
        target.begin();
        EXPECT_TRUE(is_poison(target.texture().read(), 4, 2));
        EXPECT_FALSE(is_poison(image, 4, 2));
      }
    }
  }
}

TEST(Context, DeletingAnObjectLeavesTheCurrentContextAlone) {
  Device device;
  auto texture = std::make_unique<Texture>(device.context(), ramp(Format::rgba8));
  const Texture other(device.context(Api::es), ramp(Format::rgba8));
  texture.reset();
  EXPECT_TRUE(glIsTexture(other.id()));
}

TEST(Context, AnErrorBecomesAnExceptionOnce) {
  Device device;
  const Context& context = device.context();
  glEnable(GL_TEXTURE0);
  EXPECT_THROW(context.check_errors("testing"), CannotJudge);
  EXPECT_NO_THROW(context.check_errors("testing"));
}

TEST(Program, ACompileErrorCarriesTheDriversLog) {
  Device device;
  try {
    device.context().program({{GL_FRAGMENT_SHADER, "#version 330\nvoid main() { oops = 1; }"}});
    FAIL();
  } catch (const CompileError& error) {
    EXPECT_EQ(error.stage, GL_FRAGMENT_SHADER);
    EXPECT_TRUE(error.log.contains("oops")) << error.log;
  }
}

}  // namespace
}  // namespace pixref::gpu
