#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "core/image.h"
#include "parity/result.h"

namespace pixref::parity {

/// The defaults ask for equal values in all four channels.
struct DiffOptions {
  float allowance = 0;      ///< In 8-bit steps.
  int64_t budget = 0;       ///< How many pixels may differ by more than that,
  double budget_share = 0;  ///< or what share of those compared, if that is more.
  Image mask;               ///< Pixels where it is light and opaque are ignored. May be empty.
  /// The most pixels for which SSIM, FLIP and a cause are worked out. They take longer than the
  /// rest.
  size_t detail_limit = Size{1920, 1200}.pixels();
  bool pictures = false;  ///< Fill in Result::pictures.
};

/// Pictures of different sizes are a mismatch. Throws InputError for a mask of another size.
Result diff_images(const Image& expected, const Image& actual, const DiffOptions& options = {});

/// The same for two files. Throws InputError.
Result diff_files(const std::filesystem::path& expected, const std::filesystem::path& actual,
                  const DiffOptions& options = {});

/// The relative path of each image file that is under either folder, in order. Throws InputError.
std::vector<std::filesystem::path> images_under(const std::filesystem::path& first,
                                                const std::filesystem::path& second);

}  // namespace pixref::parity
