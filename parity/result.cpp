#include "parity/result.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

#include "core/error.h"
#include "core/text.h"

namespace pixref::parity {
namespace {

/// "1,234,567".
std::string grouped(int64_t count) {
  std::string digits = std::to_string(count);
  for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(at, ",");
  return digits;
}

std::string share(int64_t part, int64_t whole) {
  return formatted("{:.3g}%", 100.0 * static_cast<double>(part) / static_cast<double>(whole));
}

std::string describe_worst(const WorstPixel& worst, Format format) {
  const auto shown = [&](const Rgba& pixel) {
    // A bound of 0 is widened by the denormals, which would only puzzle.
    const float value = std::abs(pixel[worst.channel]) < 1e-37F ? 0 : pixel[worst.channel];
    if (format != Format::rgba8 && format != Format::srgb8) return formatted("{:.7g}", value);
    const bool encoded = format == Format::srgb8 && worst.channel < 3;
    return formatted("{:.0f}", 255 * (encoded ? linear_to_srgb(value) : value));
  };
  const std::string lo = shown(worst.lo);
  const std::string hi = shown(worst.hi);
  std::string line = formatted("worst at ({}, {}): {} is {}, allowed {}", worst.x, worst.y,
                               std::array{"red", "green", "blue", "alpha"}.at(worst.channel),
                               shown(worst.got), lo == hi ? lo : lo + " to " + hi);
  if (std::isfinite(worst.excess)) line += formatted(" (out by {:.3g}/255)", worst.excess);
  return line;
}

std::string row_of_weights(std::string_view label, std::span<const float> weights) {
  std::string line = formatted("  {:<13}", label);
  for (const float weight : weights)
    line += weight == 0 ? "       ." : formatted(" {:7.4f}", weight);
  return line;
}

/// A small kernel is shown whole, and a large one as the sums of its columns and of its rows.
void describe_kernels(std::vector<std::string>& lines, const Kernel& expected,
                      const Kernel& actual) {
  constexpr int kLargestWhole = 5;
  const auto [width, height] = expected.size;
  const std::array kernels = {std::pair{"expected", &expected}, std::pair{"actual", &actual}};
  if (std::max(width, height) <= kLargestWhole) {
    for (const auto& [label, kernel] : kernels) {
      for (int y = 0; y < height; ++y) {
        const auto row = std::span(kernel->weights).subspan(static_cast<size_t>(y) * width, width);
        lines.push_back(row_of_weights(y == 0 ? label : "", row));
      }
    }
    return;
  }
  for (const bool along_x : {true, false}) {
    for (const auto& [label, kernel] : kernels) {
      std::vector<float> sums(along_x ? width : height);
      for (int i = 0; i < width * height; ++i)
        sums[along_x ? i % width : i / width] += kernel->weights[i];
      if (sums.size() == 1) continue;
      lines.push_back(row_of_weights(formatted("{} in {}", label, along_x ? 'x' : 'y'), sums));
    }
  }
}

void describe_mismatch(std::vector<std::string>& lines, const Trial& trial) {
  const Judgement& found = trial.judgement;
  lines.push_back(formatted("{} of {} pixels ({}) are outside their bounds on {}, {} {}{}{}",
                            grouped(found.outside), grouped(found.pixels),
                            share(found.outside, found.pixels), trial.input, to_string(trial.size),
                            to_string(trial.format), trial.stage.empty() ? "" : ", ", trial.stage));
  if (found.worst) lines.push_back(describe_worst(*found.worst, trial.format));
}

std::string describe_tightness(const Result& result) {
  const Judgement& total = result.total;
  std::string line = formatted("{} pixels in {} picture{}; bounds {:.2g}/255 wide on average",
                               grouped(total.pixels), result.trials, result.trials == 1 ? "" : "s",
                               total.mean_width());
  line += formatted(", {:.3g}/255 at most", total.widest);
  if (total.undecided > 0)
    line += formatted("; {} undecided", share(total.undecided, total.pixels));
  if (total.unbounded > 0)
    line += formatted("; {} unbounded", share(total.unbounded, total.pixels));
  return line;
}

std::string describe_scores(const Scores& scores) {
  std::string line = formatted("RMSE {:.6g}, PSNR {:.2f} dB", scores.rmse, psnr(scores.rmse));
  if (const auto& seen = scores.perception) {
    if (seen->ssim) line += formatted(", SSIM {:.6f}", *seen->ssim);
    line += formatted(", FLIP mean {:.6f} max {:.6f}", seen->flip_mean, seen->flip_max);
  }
  return line;
}

}  // namespace

std::string_view to_string(Verdict verdict) {
  return std::array{"pass", "inconclusive", "unsupported", "mismatch", "error"}.at(
      std::to_underlying(verdict));
}

std::string_view to_string(Cause::Kind kind) {
  constexpr std::array kNames = {
      "unknown", "flip",          "shift",     "gain",           "bias",      "swap",
      "alpha",   "premultiplied", "srgb",      "border",         "nan",       "unwritten",
      "clamp",   "truncation",    "transpose", "texel-boundary", "parameter", "matrix",
      "kernel",  "precision",     "snapped-w"};
  return kNames.at(std::to_underlying(kind));
}

int exit_status(std::span<const Result> results) {
  if (results.empty()) return 3;
  const Verdict worst = std::ranges::max_element(results, {}, &Result::verdict)->verdict;
  return std::array{0, 3, 3, 1, 2}.at(std::to_underlying(worst));
}

std::vector<std::string> describe(const Result& result) {
  std::vector<std::string> lines;
  if (!result.message.empty()) lines = split(result.message, '\n');
  if (result.verdict != Verdict::mismatch) {
    if (result.total.pixels > 0) lines.push_back(describe_tightness(result));
  } else if (result.shown) {
    describe_mismatch(lines, *result.shown);
  }
  if (const auto& cause = result.cause) {
    lines.push_back("cause: " + cause->text);
    if (cause->expected_kernel && cause->actual_kernel) {
      describe_kernels(lines, *cause->expected_kernel, *cause->actual_kernel);
    }
  }
  if (result.scores) lines.push_back(describe_scores(*result.scores));
  for (const std::string& note : result.notes) lines.push_back("note: " + note);
  if (result.verdict == Verdict::mismatch && !result.reproduce.empty()) {
    lines.push_back("reproduce: " + result.reproduce);
  }
  return lines;
}

Result guarded(const std::string& name, const std::function<Result()>& run) {
  const auto start = std::chrono::steady_clock::now();
  Result result;
  try {
    result = run();
  } catch (const InputError& error) {
    result = {.verdict = Verdict::error, .message = error.what()};
  } catch (const CannotJudge& error) {
    result = {.verdict = Verdict::unsupported, .message = error.what()};
  }
  if (result.name.empty()) result.name = name;
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

std::string shell_command(const std::vector<std::string>& words) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("@%+=:,./_-").contains(static_cast<char>(c));
  };
  std::vector<std::string> quoted;
  for (const std::string& word : words) {
    const bool plain = !word.empty() && std::ranges::all_of(word, is_plain);
    quoted.push_back(plain ? word : "'" + join(split(word, '\''), R"('\'')") + "'");
  }
  return join(quoted, " ");
}

}  // namespace pixref::parity
