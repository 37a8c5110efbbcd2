#include "core/error.h"

#include <algorithm>
#include <numeric>

#include "core/text.h"

namespace pixref {
namespace {

/// Levenshtein's distance, one row of the table at a time.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

InputError unknown_name(std::string_view kind, std::string_view name,
                        const std::vector<std::string>& known) {
  if (known.empty()) return InputError("unknown {} '{}'; there are none", kind, name);
  const auto distance = [lower = lowercase(name)](const std::string& candidate) {
    return edit_distance(lower, lowercase(candidate));
  };
  const std::string& nearest = *std::ranges::min_element(known, {}, distance);
  if (distance(nearest) <= std::max<size_t>(1, (name.size() + 1) / 3)) {
    return InputError("unknown {} '{}'; did you mean '{}'?", kind, name, nearest);
  }
  return InputError("unknown {} '{}'; choose from {}", kind, name, join(known, ", "));
}

}  // namespace pixref
