#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "parity/compare/spread.h"
#include "parity/suite/suite.h"

namespace pixref::parity {

inline constexpr int kBaselineVersion = 1;

/// What a shader drew on one input.
struct StoredPicture {
  std::string key;
  Spread spread;
  /// A generated input is stored, in rgba32f, so that a later release may generate another.
  Inputs generated;
  std::string digest;  ///< Of any other input, to tell that it has changed.
};

struct Baseline {
  std::string device;
  std::string format;
  std::string profile;
  std::string size;  ///< That was asked of generated inputs, or empty.
  std::vector<StoredPicture> pictures;
};

/// Nothing if there is no such file. Throws InputError if it is damaged, and CannotJudge if a later
/// release wrote it.
std::optional<Baseline> read_baseline(const std::filesystem::path& path);
/// Replaces the file atomically, and makes its folder. Throws InputError.
void write_baseline(const std::filesystem::path& path, const Baseline& baseline);

/// Holds a shader against its baseline. With `update`, one that is missing, damaged or different
/// is written. Throws InputError and CannotJudge.
Result check_baseline(const Rendition& shader, const std::string& device,
                      const BaselinePlace& place, const CheckOptions& options, bool update);

}  // namespace pixref::parity
