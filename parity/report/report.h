#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "parity/result.h"

namespace pixref::parity {

/// A folder with an index.html that needs no network and no server. Members throw InputError.
class HtmlReport {
 public:
  /// Makes the folder and removes an earlier report from it. Refuses any other index.html.
  explicit HtmlReport(std::filesystem::path folder);

  /// Writes the pictures of the result at `index` now, so that they need not be kept.
  void add_pictures(size_t index, const Result& result);
  /// Writes index.html, and returns its path.
  std::filesystem::path finish(std::span<const Result> results) const;

 private:
  std::filesystem::path folder_;
  std::vector<size_t> pictured_;  ///< In order.
};

/// A mismatch is a failure, and whatever was not judged is an error.
std::string to_junit(std::span<const Result> results);

}  // namespace pixref::parity
