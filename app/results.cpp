#include "app/results.h"

#include <map>

#include "app/console.h"
#include "app/options.h"
#include "core/error.h"
#include "core/text.h"

namespace pixref::app {
namespace {

using parity::Verdict;

Style style_of(Verdict verdict) {
  if (verdict == Verdict::pass) return Style::green;
  return verdict >= Verdict::mismatch ? Style::red : Style::yellow;
}

std::string summary_of(const std::vector<parity::Result>& results) {
  std::map<Verdict, int> counts;
  const parity::Result* drawn = nullptr;
  for (const parity::Result& result : results) {
    ++counts[result.verdict];
    if (!result.device.empty()) drawn = &result;
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [verdict, count] : counts) {
    parts.push_back(styled(formatted("{} {}", count, to_string(verdict)), style_of(verdict)));
  }
  std::string line = parts.empty() ? "nothing was judged" : join(parts, ", ");
  if (drawn != nullptr) line += formatted(" on {}, profile {}", drawn->device, drawn->profile);
  return line;
}

}  // namespace

std::vector<Option> Results::options() { return {kReport, kJunit, kJson}; }

Results::Results(const Arguments& arguments) : arguments_(arguments) {
  // A wrong path is found before the work is done.
  if (const auto folder = arguments.text(kReport)) report_.emplace(*folder);
  if (const auto file = arguments.text(kJunit)) {
    std::error_code ignored;
    std::filesystem::create_directories(std::filesystem::path(*file).parent_path(), ignored);
    junit_.emplace(*file);
  }
}

bool Results::wants_pictures() const { return arguments_.has(kReport); }

void Results::add(parity::Result result) {
  if (!arguments_.has(kJson)) {
    const std::string verdict = formatted("{:<8}", to_string(result.verdict));
    print_line("{}  {}", styled(verdict, style_of(result.verdict)),
               styled(result.name, Style::bold));
    for (const std::string& line : describe(result)) print_line("          {}", line);
  }
  if (report_) report_->add_pictures(results_.size(), result);
  result.pictures.reset();
  results_.push_back(std::move(result));
}

void Results::add_or_throw(parity::Result result, bool one_of_many) {
  const Verdict verdict = result.verdict;
  const std::string message = result.message;
  const bool fatal = verdict == Verdict::error || (verdict == Verdict::unsupported && !one_of_many);
  const bool recorded = arguments_.has(kJson) || junit_ || report_;
  if (!fatal || recorded) add(std::move(result));
  if (!fatal) return;
  if (recorded) finish();
  if (verdict == Verdict::error) throw InputError("{}", message);
  throw CannotJudge("{}", message);
}

int Results::finish() {
  if (junit_) {
    junit_->write(to_junit(results_));
    junit_->commit();
  }
  if (report_) {
    const std::filesystem::path page = report_->finish(results_);
    if (!arguments_.has(kJson)) print_line("report: {}", page.string());
  }
  print_line("{}", arguments_.has(kJson) ? to_json(results_) : summary_of(results_));
  return exit_status(results_);
}

}  // namespace pixref::app
