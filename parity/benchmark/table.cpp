// Measurements in words and columns, for the terminal and the page.

#include <algorithm>
#include <cmath>

#include "core/formatted.h"
#include "parity/benchmark/output.h"

namespace pixref::parity::benchmark {
namespace {

void add_once(std::vector<std::string>& lines, std::string line) {
  if (std::ranges::find(lines, line) == lines.end()) lines.push_back(std::move(line));
}

std::string describe(const Crossover& crossover, bool one_size) {
  if (crossover.kind == Crossover::Kind::from) {
    return formatted("wins from about {0:.0f}x{0:.0f}", std::sqrt(crossover.pixels));
  }
  if (crossover.kind == Crossover::Kind::always) return one_size ? "wins" : "wins at every size";
  return one_size ? "loses" : "loses at the largest size";
}

std::vector<std::string> to_row(const Measurement& m) {
  std::vector<std::string> row = {to_string(m.size), m.label()};
  row.resize(9);
  if (m.time) {
    row[2] = format_milliseconds(m.time->median);
    row[3] = formatted("{:.0f}%", 100 * m.time->spread / m.time->median);
  }
  if (m.transfers) {
    row[4] = format_milliseconds(m.transfers->upload.median);
    row[5] = format_milliseconds(m.transfers->readback.median);
    row[6] = format_milliseconds(m.transfers->total.median);
  }
  row[7] = to_string(m.status);
  if (const Change change = change_of(m); change != Change::none) {
    row[8] = formatted("{:+.0f}% {}", 100 * (m.time->median / m.baseline->median - 1),
                       to_string(change));
  }
  return row;
}

}  // namespace

std::string format_milliseconds(double milliseconds) {
  if (milliseconds == 0) return "0";
  const double decimals = std::clamp(2 - std::floor(std::log10(milliseconds)), 0.0, 6.0);
  return formatted("{:.{}f}", milliseconds, static_cast<int>(decimals));
}

std::vector<std::vector<Measurement>> group_by_work(std::span<const Measurement> all) {
  std::vector<std::vector<Measurement>> groups;
  for (const Measurement& m : all) {
    const auto found =
        std::ranges::find_if(groups, [&](const auto& g) { return g[0].same_work(m); });
    (found == groups.end() ? groups.emplace_back() : *found).push_back(m);
  }
  return groups;
}

Table to_table(std::span<const Measurement> group) {
  Table table = {{"size", "backend", "median ms", "spread", "upload", "readback", "in all",
                  "result", "against baseline"}};
  for (const Measurement& m : group) table.push_back(to_row(m));
  for (size_t column = table[0].size(); column-- > 0;) {
    if (std::all_of(table.begin() + 1, table.end(),
                    [&](auto& row) { return row[column].empty(); })) {
      for (auto& row : table) row.erase(row.begin() + column);
    }
  }
  return table;
}

std::vector<std::string> remarks(std::span<const Measurement> group) {
  const bool one_size =
      std::ranges::all_of(group, [&](auto& m) { return m.size == group[0].size; });
  std::vector<std::string> lines;
  for (const Measurement& m : group) {
    if (!m.problem.empty()) add_once(lines, formatted("{}: {}", m.label(), m.problem));
    if (const auto drawing = crossover(group, m, false)) {
      const std::string alone = describe(*drawing, one_size);
      const std::string in_all = describe(crossover(group, m, true).value(), one_size);
      add_once(lines, formatted("Against the fastest CPU path, {} {}{}.", m.label(), alone,
                                alone == in_all ? ", with or without transfers"
                                                : "; with transfers it " + in_all));
    }
  }
  return lines;
}

std::vector<std::string> describe_devices(std::span<const Measurement> all) {
  std::vector<std::string> lines;
  for (const Measurement& m : all) {
    add_once(lines, formatted("{}: {}{}", on_gpu(m.backend) ? "GPU" : "CPU", m.device,
                              m.software ? ", a software driver: these times are the CPU's, and "
                                           "say nothing of a real GPU"
                                         : ""));
  }
  return lines;
}

}  // namespace pixref::parity::benchmark
