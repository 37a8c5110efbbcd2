#include "gpu/behaviour.h"

#include <gtest/gtest.h>

#include "core/profile.h"

namespace pixref::gpu {
namespace {

TEST(Behaviour, EveryDeviceStaysWithinTheDesktopProfile) {
  const Profile& desktop = find_profile("desktop");
  for (Device& device : Device::all()) {
    SCOPED_TRACE(device.info().name);
    const Behaviour b = measure_behaviour(device);
    EXPECT_LE(b.uv_error, desktop.uv_error_at(kUvProbeWidth));
    EXPECT_LE(std::max(b.store_below, b.store_above), desktop.store_error);
    EXPECT_GT(b.store_below + b.store_above, 0.99);  // No rounding can do better than one step.
    EXPECT_LE(b.srgb_encode_error, desktop.srgb_encode_error);
    EXPECT_LE(b.srgb_decode_error, desktop.srgb_decode_error);
  }
}

TEST(MesaBehaviour, TellsTheTwoSoftwareDriversApart) {
  Device llvmpipe("llvmpipe");
  Device softpipe("softpipe");
  const Behaviour rounding = measure_behaviour(llvmpipe);
  const Behaviour exact = measure_behaviour(softpipe);
  EXPECT_EQ(rounding.subtexel_bits_rgba8, 8);
  EXPECT_GT(rounding.bilinear_error, 1);
  EXPECT_EQ(exact.subtexel_bits_rgba8, 0);
  EXPECT_LT(exact.bilinear_error, 0.01);
}

}  // namespace
}  // namespace pixref::gpu
