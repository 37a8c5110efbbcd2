#include "parity/metrics/diff.h"

#include <cmath>
#include <cstdint>
#include <filesystem>

#include "app/options.h"
#include "app/results.h"
#include "core/error.h"
#include "core/text.h"
#include "io/image_file.h"

namespace pixref::app {
namespace {

namespace fs = std::filesystem;

constexpr Option kExpected{"EXPECTED", "", "An image file, or a folder of them", false, true};
constexpr Option kActual{"ACTUAL", "", "The file or folder to hold against it", false, true};
constexpr Option kBudget{"--budget", "N|N%", "How many pixels may differ (default 0)"};
constexpr Option kMask{"--mask", "FILE", "Ignore the pixels that are white in this picture"};
constexpr Option kDetails{"--details", "", "Give SSIM, FLIP and a cause above 1920x1200 too"};

void read_budget(const Arguments& arguments, parity::DiffOptions& options) {
  const std::string text = arguments.text(kBudget).value_or("0");
  const bool percent = text.ends_with('%');
  const double value = parse_number(text.substr(0, text.size() - (percent ? 1 : 0))).value_or(-1);
  if (value < 0 || (percent ? value > 100 : value != std::floor(value) || value > 1e9)) {
    throw InputError(
        "--budget takes a count of pixels or a percentage, such as 20 or 0.1%, not '{}'", text);
  }
  if (percent) {
    options.budget_share = value / 100;
  } else {
    options.budget = static_cast<int64_t>(value);
  }
}

bool is_folder(const fs::path& path) {
  std::error_code error;
  const bool folder = fs::is_directory(path, error);
  if (error) throw InputError("cannot read {}: {}", path.string(), error.message());
  return folder;
}

parity::Result diff_pair(const Arguments& arguments, const fs::path& expected,
                         const fs::path& actual, const parity::DiffOptions& options) {
  parity::Result result = parity::diff_files(expected, actual, options);
  std::vector<std::string> words = {"pixref", "diff", expected, actual};
  for (const Option& option : {kAllow, kBudget, kMask}) {
    if (const auto value = arguments.text(option))
      words.insert(words.end(), {std::string(option.name()), *value});
  }
  result.reproduce = parity::shell_command(words);
  return result;
}

int run(const Arguments& arguments) {
  const fs::path expected = *arguments.text(kExpected);
  const fs::path actual = *arguments.text(kActual);
  const bool folders = is_folder(expected);
  if (folders != is_folder(actual))
    throw InputError("diff takes two files or two folders, not one of each");
  Results results(arguments);
  parity::DiffOptions options{.allowance = allowance_of(arguments),
                              .pictures = results.wants_pictures()};
  if (arguments.has(kDetails) || arguments.has(kJson) || options.pictures)
    options.detail_limit = SIZE_MAX;
  read_budget(arguments, options);
  if (const auto mask = arguments.text(kMask)) options.mask = io::read_image(*mask);

  if (!folders) {
    results.add(diff_pair(arguments, expected, actual, options));
    return results.finish();
  }
  for (const fs::path& name : parity::images_under(expected, actual)) {
    parity::Result result = parity::guarded(name, [&]() -> parity::Result {
      for (const fs::path& folder : {expected, actual}) {
        if (std::error_code error; fs::exists(folder / name, error) || error) continue;
        return {.verdict = parity::Verdict::mismatch,
                .message = formatted("it is missing from {}", folder.string())};
      }
      return diff_pair(arguments, expected / name, actual / name, options);
    });
    result.name = name;
    results.add(std::move(result));
  }
  return results.finish();
}

}  // namespace

Command diff_command() {
  return {"diff",
          "Compare two image files, or two folders of them",
          std::vector{kExpected, kActual, kAllow, kBudget, kMask, kDetails, kThreads} +
              Results::options(),
          {"pixref diff expected.png actual.png",
           "pixref diff golden/ out/ --allow 1 --budget 0.1% --mask hud.png"},
          run};
}

}  // namespace pixref::app
