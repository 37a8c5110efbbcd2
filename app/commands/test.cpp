#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <map>
#include <thread>

#include "app/console.h"
#include "app/options.h"
#include "app/results.h"
#include "app/settings.h"
#include "core/error.h"
#include "core/text.h"
#include "parity/suite/suite.h"

namespace pixref::app {
namespace {

namespace fs = std::filesystem;
using parity::Case;

constexpr Option kSuite{"SUITE", "", "A suite file, or its folder (default pixref.toml)"};
constexpr Option kNameFilter{"-k,--filter", "TEXT", "Run the cases whose names contain this", true};
constexpr Option kCase{"--case", "NAME", "Run the case with exactly this name", true};
constexpr Option kShard{"--shard", "I/N", "Run the Ith of N equal parts, from 1"};
constexpr Option kUpdate{"--update", "", "Write the baselines that are missing or do not match"};
constexpr Option kWatch{"--watch", "", "Run again whenever a file that was read changes"};

/// A line on standard error, if that is a terminal, for as long as one case runs.
class ProgressBar {
 public:
  ProgressBar(size_t done, size_t total) {
    constexpr size_t kWidth = 24;
    const size_t filled = kWidth * done / total;
    write(formatted("[{}{}] {}/{}", std::string(filled, '#'), std::string(kWidth - filled, '.'),
                    done, total));
  }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { write(kBlank); }

 private:
  static constexpr const char* kBlank = "\r                                        \r";

  static void write(const std::string& text) {
    if (isatty(STDERR_FILENO) != 0) std::fputs(text.c_str(), stderr);
  }
};

/// Files as they were when they were first read. Polling them also works on shared folders of
/// containers and virtual machines, which send no notice of a change.
class WatchedFiles {
 public:
  void add(const fs::path& path) { stamps_.try_emplace(path, stamp_of(path)); }

  void wait_for_change() const {
    const auto changed = [](const auto& entry) { return stamp_of(entry.first) != entry.second; };
    // The last pause lets an editor finish saving.
    for (bool done = false; !done; std::this_thread::sleep_for(std::chrono::milliseconds(100))) {
      done = std::ranges::any_of(stamps_, changed);
    }
  }

 private:
  using Stamp = std::pair<fs::file_time_type, uintmax_t>;

  static Stamp stamp_of(const fs::path& path) {
    std::error_code missing;
    return {fs::last_write_time(path, missing), fs::file_size(path, missing)};
  }

  std::map<fs::path, Stamp> stamps_;
};

struct Shard {
  size_t index = 0;
  size_t count = 1;
};

Shard shard_of(const Arguments& arguments) {
  const auto text = arguments.text(kShard);
  if (!text) return {};
  const std::vector<std::string> parts = split(*text, '/');
  const double index = parse_number(parts.front()).value_or(0);
  const double count = parse_number(parts.back()).value_or(0);
  if (parts.size() != 2 || index < 1 || index > count || count > parity::kMaxCases ||
      index != std::floor(index) || count != std::floor(count)) {
    throw InputError("--shard takes I/N with I from 1 to N, such as 2/4, not '{}'", *text);
  }
  return {static_cast<size_t>(index) - 1, static_cast<size_t>(count)};
}

/// Every filter must pick something, so that a renamed case cannot drop out of CI unseen.
std::vector<Case> chosen(std::vector<Case> cases, const Arguments& arguments) {
  std::vector<bool> wanted(cases.size(), !arguments.has(kNameFilter) && !arguments.has(kCase));
  for (const Option& option : {kNameFilter, kCase}) {
    const bool exact = option.names == kCase.names;
    for (const std::string& text : arguments.list(option)) {
      bool found = false;
      for (size_t i = 0; i < cases.size(); ++i) {
        if (exact ? cases[i].name == text : cases[i].name.contains(text)) found = wanted[i] = true;
      }
      if (!found) throw InputError("no case's name {} '{}'", exact ? "is" : "contains", text);
    }
  }
  const Shard shard = shard_of(arguments);
  std::vector<Case> kept;
  for (size_t i = 0, rank = 0; i < cases.size(); ++i) {
    if (wanted[i] && rank++ % shard.count == shard.index) kept.push_back(std::move(cases[i]));
  }
  return kept;
}

int run_once(const Arguments& arguments, const fs::path& suite, WatchedFiles& watched) {
  watched.add(suite);
  const std::vector<Case> cases = chosen(parity::read_suite(suite), arguments);
  gpu::Device device = open_device(arguments);
  Results results(arguments);
  parity::SuiteRunner runner(device,
                             {arguments.guard, results.wants_pictures(), arguments.has(kUpdate),
                              [&](const fs::path& path) { watched.add(path); }});
  for (size_t done = 0; const Case& test : cases) {
    std::optional<ProgressBar> bar(std::in_place, done++, cases.size());
    parity::Result result = runner.run(test);
    bar.reset();
    std::vector<std::string> words = words_of(arguments, {kDevice});
    words.insert(words.begin(), {"pixref", "test", suite, "--case", test.name});
    result.reproduce = parity::shell_command(words);
    results.add(std::move(result));
  }
  return results.finish();
}

int run(const Arguments& arguments) {
  fs::path suite = arguments.text(kSuite).value_or(parity::kSuiteFile);
  std::error_code ignored;
  if (fs::is_directory(suite, ignored)) suite /= parity::kSuiteFile;
  if (!fs::exists(suite, ignored)) {
    throw InputError("there is no {}; 'pixref init' writes a first suite", suite.string());
  }
  shard_of(arguments);
  if (!arguments.has(kWatch)) {
    WatchedFiles unused;
    return run_once(arguments, suite, unused);
  }
  refuse(arguments, {kUpdate, kJson}, "does not go with --watch");
  while (true) {
    WatchedFiles watched;
    try {
      run_once(arguments, suite, watched);
    } catch (const InputError& error) {
      print_error(error.what());
    }
    print_line("{}\n", styled("waiting for a change; Ctrl-C stops", Style::faint));
    watched.wait_for_change();
  }
}

}  // namespace

Command test_command() {
  return {"test",
          "Run a project's suite of shader tests",
          std::vector{kSuite, kNameFilter, kCase, kShard, kUpdate, kWatch} + machine_options() +
              Results::options(),
          {"pixref test", "pixref test --filter blur --watch", "pixref test --update",
           "pixref test shaders/pixref.toml --shard 2/4 --report report --junit results.xml"},
          run};
}

}  // namespace pixref::app
