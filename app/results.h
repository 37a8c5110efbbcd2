#pragma once

#include <optional>
#include <vector>

#include "app/command.h"
#include "io/atomic_file.h"
#include "parity/report/report.h"
#include "parity/result.h"

namespace pixref::app {

/// Where the results of a judging command go: the terminal as they come, or JSON at the end, and
/// the reports.
class Results {
 public:
  /// The options that this class reads.
  static std::vector<Option> options();

  explicit Results(const Arguments& arguments);

  /// Whether results should come with their pictures.
  bool wants_pictures() const;
  void add(parity::Result result);
  /// What could not be judged at all is an error of the command, on standard error. Programs that
  /// asked for a document get it too.
  void add_or_throw(parity::Result result, bool one_of_many = false);
  /// Writes the summary and the reports, and returns the exit status.
  int finish();

 private:
  const Arguments& arguments_;
  std::vector<parity::Result> results_;  ///< Without their pictures.
  std::optional<parity::HtmlReport> report_;
  std::optional<io::AtomicFile> junit_;
};

}  // namespace pixref::app
