#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/image.h"

namespace pixref::parity::benchmark {

/// `shader` is a user's; `fragment` and `compute` are the built-in ones.
enum class Backend { scalar, simd, simd_tbb, fragment, compute, shader };

std::string_view to_string(Backend backend);
/// Throws InputError.
Backend parse_backend(std::string_view name);
constexpr bool on_gpu(Backend backend) { return backend >= Backend::fragment; }

/// Times in milliseconds.
struct Timing {
  double median = 0;
  double spread = 0;  ///< The interquartile range.
  int samples = 0;
};

Timing summarise(std::vector<double> milliseconds);

/// Calls `sample` once to warm up, then for about `seconds`, and at least three times. It returns
/// the milliseconds of each of its parts; the result has a Timing for each.
std::vector<Timing> repeat(double seconds, const std::function<std::vector<double>()>& sample);

/// By the wall clock.
double milliseconds_of(const std::function<void()>& work);

/// What a GPU needs besides the draw.
struct Transfers {
  Timing upload;
  Timing readback;
  Timing total;  ///< Upload, draw and readback, one after another.
};

/// `unverified` means that there was nothing to hold the result against.
enum class Status { verified, unverified, mismatch };
std::string_view to_string(Status status);

struct Measurement {
  std::string effect;    ///< A chain, or the files of a shader that races no effect.
  std::string settings;  ///< Those given, as "sigma=3 edge=zero".
  Size size;
  Format format = Format::rgba8;
  Backend backend = Backend::scalar;
  std::string shader;  ///< The files, for Backend::shader.
  std::string device;
  bool software = false;  ///< The "GPU" is a driver that runs on the CPU.
  Status status = Status::verified;
  std::string problem;  ///< Why it is not verified.

  std::optional<Timing> time;  ///< On a GPU, of the draw alone. A mismatch is not timed.
  std::optional<Transfers> transfers;
  std::optional<Timing> baseline;  ///< The same in a saved run.

  std::string title() const { return settings.empty() ? effect : effect + " " + settings; }
  /// The backend, or the shader's files.
  std::string label() const;
  /// Whether the two did the same work, at whatever size.
  bool same_work(const Measurement& other) const;
};

enum class Change { none, within_noise, faster, slower };
std::string_view to_string(Change change);

/// Against the baseline. Noise is the sum of the two spreads, and at least a tenth of the time.
Change change_of(const Measurement& measurement);

/// Gives `measurement` the time of its counterpart in `saved`, and returns that, or null.
const Measurement* attach_baseline(Measurement& measurement, std::span<const Measurement> saved);

/// Where one GPU backend overtakes the fastest CPU backend, and stays ahead.
struct Crossover {
  enum class Kind { never, always, from };

  Kind kind = Kind::never;
  double pixels = 0;  ///< Interpolated between two sizes; for `always`, the least measured.
};

/// Over the sizes at which `all` has both the work of `gpu` on its backend and the same on the CPU.
/// Nothing if there are none.
std::optional<Crossover> crossover(std::span<const Measurement> all, const Measurement& gpu,
                                   bool with_transfers);

}  // namespace pixref::parity::benchmark
