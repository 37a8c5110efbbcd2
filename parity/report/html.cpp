#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "core/embedded.h"
#include "core/error.h"
#include "core/text.h"
#include "io/atomic_file.h"
#include "parity/report/pictures.h"
#include "parity/report/report.h"
#include "parity/report/text.h"

namespace pixref::parity {

EmbeddedFiles report_files();

namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSignature = R"(<meta name="generator" content="pixref report">)";
constexpr std::string_view kPictures = "pixref-pictures";

/// The embedded page with each {{name}} replaced. What is put in is not searched again.
std::string filled(std::string_view name, const std::map<std::string_view, std::string>& values) {
  std::string_view rest = report_files().at(name);
  std::string text;
  for (size_t open = 0; (open = rest.find("{{")) != std::string_view::npos;) {
    const size_t close = rest.find("}}", open);
    text.append(rest.substr(0, open)).append(values.at(rest.substr(open + 2, close - open - 2)));
    rest.remove_prefix(close + 2);
  }
  return text.append(rest);
}

std::string headline_of(const Result& result) {
  if (result.cause) return result.cause->text;
  return split(result.message, '\n').front();
}

std::string case_of(Result result, const std::string& pictures) {
  const std::string headline = headline_of(result);
  const std::string reproduce = std::exchange(result.reproduce, {});
  return filled("case.html", {{"verdict", std::string(to_string(result.verdict))},
                              {"name", as_markup(result.name)},
                              {"headline", as_markup(headline)},
                              {"seconds", formatted("{:.2f}", result.seconds)},
                              {"details", as_markup(join(describe(result), "\n"))},
                              {"reproduce", as_markup(reproduce)},
                              {"pictures", pictures}});
}

std::string script_name(size_t index) { return formatted("{}/{}.js", kPictures, index); }

bool is_picture_script(const fs::path& path) {
  return path.extension() == ".js" &&
         path.stem().string().find_first_not_of("0123456789") == std::string::npos;
}

}  // namespace

HtmlReport::HtmlReport(fs::path folder) : folder_(std::move(folder)) {
  const fs::path index = folder_ / "index.html";
  try {
    if (fs::exists(index) && !read_file(index).contains(kSignature)) {
      throw InputError("{} is not a pixref report and would be lost; choose another folder",
                       index.string());
    }
    fs::create_directories(folder_ / kPictures);
    fs::remove(index);
    for (const auto& entry : fs::directory_iterator(folder_ / kPictures)) {
      if (is_picture_script(entry.path())) fs::remove(entry.path());
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError("cannot write a report in {}: {}", folder_.string(), error.code().message());
  }
}

void HtmlReport::add_pictures(size_t index, const Result& result) {
  if (!result.pictures) return;
  io::write_file(folder_ / script_name(index), picture_script(result));
  pictured_.push_back(index);
}

fs::path HtmlReport::finish(std::span<const Result> results) const {
  // Mismatches have the most to show, so they go before errors.
  const auto rank = [&](size_t index) {
    const Verdict verdict = results[index].verdict;
    return verdict == Verdict::mismatch ? 0 : 5 - std::to_underlying(verdict);
  };
  std::vector<size_t> order(results.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, rank);

  std::string cases;
  std::string verdicts;
  std::set<std::string> settings;
  for (size_t i = 0; i < order.size(); ++i) {
    const Result& result = results[order[i]];
    const bool pictured = std::ranges::binary_search(pictured_, order[i]);
    cases += case_of(result, pictured ? script_name(order[i]) : "");
    if (!result.device.empty()) settings.insert(result.device + ", profile " + result.profile);
    if (i > 0 && results[order[i - 1]].verdict == result.verdict) continue;
    const auto count = std::ranges::count(results, result.verdict, &Result::verdict);
    verdicts += filled("verdict.html", {{"verdict", std::string(to_string(result.verdict))},
                                        {"count", std::to_string(count)}});
  }
  const auto passes = std::ranges::count(results, Verdict::pass, &Result::verdict);
  fs::path index = folder_ / "index.html";
  io::write_file(
      index,
      filled("index.html", {{"signature", std::string(kSignature)},
                            {"title", formatted("{} of {} passed", passes, results.size())},
                            {"settings", as_markup(join({settings.begin(), settings.end()}, "; "))},
                            {"verdicts", verdicts},
                            {"cases", cases},
                            {"style", std::string(report_files().at("report.css"))},
                            {"script", std::string(report_files().at("report.js"))}}));
  return index;
}

}  // namespace pixref::parity
