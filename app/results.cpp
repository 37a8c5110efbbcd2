#include "app/results.h"

#include <map>

#include "app/console.h"
#include "app/options.h"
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

std::vector<Option> Results::options() { return {kJson}; }

Results::Results(const Arguments& arguments) : arguments_(arguments) {}

bool Results::wants_pictures() const { return arguments_.has(kReport); }

void Results::add(parity::Result result) {
  if (!arguments_.has(kJson)) {
    const std::string verdict = formatted("{:<8}", to_string(result.verdict));
    print_line("{}  {}", styled(verdict, style_of(result.verdict)),
               styled(result.name, Style::bold));
    for (const std::string& line : describe(result)) print_line("          {}", line);
  }
  results_.push_back(std::move(result));
}

int Results::finish() const {
  print_line("{}", arguments_.has(kJson) ? to_json(results_) : summary_of(results_));
  return exit_status(results_);
}

}  // namespace pixref::app
