#pragma once

#include <vector>

#include "app/command.h"
#include "parity/result.h"

namespace pixref::app {

/// Where the results of a judging command go: the terminal as they come, or JSON at the end.
class Results {
 public:
  /// The options that this class reads.
  static std::vector<Option> options();

  explicit Results(const Arguments& arguments);

  /// Whether results should come with their pictures.
  bool wants_pictures() const;
  void add(parity::Result result);
  /// Writes the summary and the reports, and returns the exit status.
  int finish() const;

 private:
  const Arguments& arguments_;
  std::vector<parity::Result> results_;
};

}  // namespace pixref::app
