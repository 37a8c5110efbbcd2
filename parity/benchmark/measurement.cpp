#include "parity/benchmark/measurement.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <map>
#include <utility>

#include "core/error.h"

namespace pixref::parity::benchmark {
namespace {

constexpr std::array kBackends = {"scalar", "simd", "simd-tbb", "fragment", "compute", "shader"};
constexpr int kMinSamples = 3;
constexpr int kMaxSamples = 10000;
/// Two runs of the same program differ by more than the samples of either do.
constexpr double kLeastNoise = 0.1;

double quantile(const std::vector<double>& sorted, double share) {
  const double at = share * static_cast<double>(sorted.size() - 1);
  const double below = std::floor(at);
  return std::lerp(sorted.at(below), sorted.at(std::ceil(at)), at - below);
}

}  // namespace

std::string_view to_string(Backend backend) { return kBackends.at(std::to_underlying(backend)); }

Backend parse_backend(std::string_view name) {
  const auto found = std::ranges::find(kBackends, name);
  if (found == kBackends.end())
    throw unknown_name("backend", name, {kBackends.begin(), kBackends.end()});
  return static_cast<Backend>(found - kBackends.begin());
}

std::string_view to_string(Status status) {
  return std::array{"verified", "unverified", "mismatch"}.at(std::to_underlying(status));
}

std::string_view to_string(Change change) {
  return std::array{"", "within noise", "faster", "slower"}.at(std::to_underlying(change));
}

Timing summarise(std::vector<double> milliseconds) {
  std::ranges::sort(milliseconds);
  return {quantile(milliseconds, 0.5), quantile(milliseconds, 0.75) - quantile(milliseconds, 0.25),
          static_cast<int>(milliseconds.size())};
}

double milliseconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

std::vector<Timing> repeat(double seconds, const std::function<std::vector<double>()>& sample) {
  std::vector<std::vector<double>> parts(sample().size());
  double elapsed = 0;
  for (int n = 0; n < kMinSamples || (n < kMaxSamples && elapsed < 1000 * seconds); ++n) {
    elapsed += milliseconds_of([&] {
      const std::vector<double> times = sample();
      for (size_t i = 0; i < parts.size(); ++i) parts[i].push_back(times.at(i));
    });
  }
  std::vector<Timing> timings(parts.size());
  std::ranges::transform(parts, timings.begin(), summarise);
  return timings;
}

std::string Measurement::label() const {
  return backend == Backend::shader ? shader : std::string(to_string(backend));
}

bool Measurement::same_work(const Measurement& other) const {
  return title() == other.title() && format == other.format;
}

Change change_of(const Measurement& measurement) {
  if (!measurement.time || !measurement.baseline) return Change::none;
  const Timing& now = *measurement.time;
  const Timing& then = *measurement.baseline;
  const double noise =
      std::max(now.spread + then.spread, kLeastNoise * std::min(now.median, then.median));
  if (std::abs(now.median - then.median) <= noise) return Change::within_noise;
  return now.median < then.median ? Change::faster : Change::slower;
}

const Measurement* attach_baseline(Measurement& measurement, std::span<const Measurement> saved) {
  const auto found = std::ranges::find_if(saved, [&](const Measurement& old) {
    return old.same_work(measurement) && old.size == measurement.size &&
           old.label() == measurement.label() && old.time;
  });
  if (found == saved.end()) return nullptr;
  measurement.baseline = found->time;
  return &*found;
}

std::optional<Crossover> crossover(std::span<const Measurement> all, const Measurement& gpu,
                                   bool with_transfers) {
  std::map<double, double> lead;  // By pixels: the log of the CPU's time over the GPU's.
  for (const Measurement& run : all) {
    if (!run.same_work(gpu) || run.label() != gpu.label() || !run.transfers) continue;
    double cpu = INFINITY;
    for (const Measurement& rival : all) {
      if (rival.same_work(run) && rival.size == run.size && !on_gpu(rival.backend) && rival.time) {
        cpu = std::min(cpu, rival.time->median);
      }
    }
    const Timing& time = with_transfers ? run.transfers->total : run.time.value();
    if (std::isfinite(cpu)) lead[run.size.pixels()] = std::log(cpu / time.median);
  }
  if (lead.empty()) return std::nullopt;

  const auto behind =
      std::find_if(lead.rbegin(), lead.rend(), [](auto at) { return at.second <= 0; });
  if (behind == lead.rend()) return Crossover{Crossover::Kind::always, lead.begin()->first};
  if (behind == lead.rbegin()) return Crossover{Crossover::Kind::never};
  const auto ahead = std::prev(behind);
  const double share = behind->second / (behind->second - ahead->second);
  return Crossover{Crossover::Kind::from,
                   behind->first * std::pow(ahead->first / behind->first, share)};
}

}  // namespace pixref::parity::benchmark
