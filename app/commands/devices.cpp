#include <cmath>
#include <nlohmann/json.hpp>

#include "app/console.h"
#include "app/options.h"
#include "gpu/behaviour.h"

namespace pixref::app {
namespace {

std::string weights(int bits) { return bits == 0 ? "exact" : formatted("{} bits", bits); }
std::string number(float value) { return std::isnan(value) ? "NaN" : formatted("{:g}", value); }

void print_device(const gpu::DeviceInfo& info, const gpu::Behaviour& b, bool is_default) {
  const Profile& profile = profiles().front();
  const auto allows = [&](const std::string& limit) {
    return styled(formatted("{} allows {}", profile.name, limit), Style::faint);
  };
  print_line("{}{}\n  {}; OpenGL {}\n  {}; {} shaders; images up to {} a side",
             styled(info.name, Style::bold), is_default ? "  (default)" : "", info.vendor,
             info.version, info.software ? "a software driver, on the CPU" : "hardware",
             info.compute ? "fragment and compute" : "fragment", info.max_side);
  print_table(
      {{"sub-pixel precision", formatted("{} bits", info.subpixel_bits),
        allows(formatted("{} or more", profile.subpixel_bits))},
       {"bilinear weights",
        formatted("rgba8 {}, float {}", weights(b.subtexel_bits_rgba8),
                  weights(b.subtexel_bits_float)),
        allows(formatted("{} bits or more", profile.subtexel_bits))},
       {"bilinear error, rgba8", formatted("{:.2f} steps", b.bilinear_error)},
       {"nearest, on a boundary",
        formatted("lower texel {:.0f}% of the time", 100 * b.boundary_takes_lower),
        allows("either")},
       {formatted("uv error, width {}", gpu::kUvProbeWidth), formatted("{:.4f} texel", b.uv_error),
        allows(formatted("{:.4f}", profile.uv_error_at(gpu::kUvProbeWidth)))},
       {"store to rgba8", formatted("-{:.2f} to +{:.2f} steps", b.store_below, b.store_above),
        allows(formatted("{:.2f}", profile.store_error))},
       {"store to rgba16f", b.half_truncates ? "truncates" : "rounds", allows("either")},
       {"sRGB encode, decode",
        formatted("{:.2f}, {:.2f} steps", b.srgb_encode_error, b.srgb_decode_error),
        allows(formatted("{:.2f}, {:.2f}", profile.srgb_encode_error, profile.srgb_decode_error))},
       {"round(2.5)", number(b.round_tie), allows("either")},
       {"pow(0, 0), pow(-0.5, 2)", number(b.pow_zero) + ", " + number(b.pow_negative)}},
      "    ");
  print("\n");
}

nlohmann::ordered_json to_json(const gpu::DeviceInfo& info, const gpu::Behaviour& b) {
  return {{"name", info.name},
          {"vendor", info.vendor},
          {"version", info.version},
          {"software", info.software},
          {"compute", info.compute},
          {"max_side", info.max_side},
          {"subpixel_bits", info.subpixel_bits},
          {"subtexel_bits_rgba8", b.subtexel_bits_rgba8},
          {"subtexel_bits_float", b.subtexel_bits_float},
          {"bilinear_error", b.bilinear_error},
          {"boundary_takes_lower", b.boundary_takes_lower},
          {"uv_error", b.uv_error},
          {"store_below", b.store_below},
          {"store_above", b.store_above},
          {"half_truncates", b.half_truncates},
          {"srgb_encode_error", b.srgb_encode_error},
          {"srgb_decode_error", b.srgb_decode_error},
          {"round_tie", b.round_tie},
          {"pow_zero", b.pow_zero},
          {"pow_negative", b.pow_negative}};
}

int run(const Arguments& arguments) {
  std::vector<gpu::Device> devices;
  if (const auto name = arguments.text(kDevice)) {
    devices.emplace_back(*name);
  } else {
    devices = gpu::Device::all();
  }
  auto document = nlohmann::ordered_json::array();
  for (gpu::Device& device : devices) {
    const gpu::Behaviour behaviour = gpu::measure_behaviour(device);
    if (arguments.has(kJson)) {
      document.push_back(to_json(device.info(), behaviour));
    } else {
      print_device(device.info(), behaviour, !arguments.has(kDevice) && &device == devices.data());
    }
  }
  if (arguments.has(kJson)) {
    print_line("{}", document.dump(2));
  } else {
    print_line("A step is 1/255. Choose a device with --device and any part of its name.");
  }
  return 0;
}

}  // namespace

Command devices_command() {
  return {"devices",
          "List the GPUs and software drivers, and measure how each one rounds and filters",
          {kDevice, kJson},
          {"pixref devices", "pixref devices --device softpipe --json"},
          run};
}

}  // namespace pixref::app
