#include <algorithm>

#include "core/formatted.h"
#include "core/text.h"
#include "parity/report/report.h"
#include "parity/report/text.h"

namespace pixref::parity {
namespace {

std::string test_case(const Result& result) {
  const std::vector<std::string> lines = describe(result);
  const std::string details = as_markup(join(lines, "\n"));
  std::string body = formatted("<system-out>{}</system-out>", details);
  if (result.verdict != Verdict::pass) {
    const std::string headline = result.cause ? result.cause->text : lines.empty() ? "" : lines[0];
    body = formatted(R"(<{0} type="{1}" message="{2}">{3}</{0}>)",
                     result.verdict == Verdict::mismatch ? "failure" : "error",
                     to_string(result.verdict), as_markup(headline), details);
  }
  return formatted(R"(    <testcase classname="pixref" name="{}" time="{:.3f}">)"
                   "\n      {}\n    </testcase>\n",
                   as_markup(result.name), result.seconds, body);
}

}  // namespace

std::string to_junit(std::span<const Result> results) {
  std::string cases;
  double seconds = 0;
  for (const Result& result : results) {
    cases += test_case(result);
    seconds += result.seconds;
  }
  const auto failures = std::ranges::count(results, Verdict::mismatch, &Result::verdict);
  const auto passes = std::ranges::count(results, Verdict::pass, &Result::verdict);
  const std::string totals =
      formatted(R"(name="pixref" tests="{}" failures="{}" errors="{}" time="{:.3f}")",
                results.size(), failures, std::ssize(results) - failures - passes, seconds);
  return formatted(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<testsuites {0}>\n  <testsuite {0}>\n{1}  </testsuite>\n</testsuites>\n",
      totals, cases);
}

}  // namespace pixref::parity
