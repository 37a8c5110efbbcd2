#pragma once

#include <cstddef>
#include <cstdint>

// PNG's row filters: https://www.w3.org/TR/png-3/#9Filters
//
// Rows are `length` bytes long, with `step` bytes from one pixel to the next. The loops work in
// whole vectors, so every buffer must go on for kRowSlack bytes beyond its row.
namespace pixref::io {

inline constexpr size_t kRowSlack = 64;

enum class RowFilter : uint8_t { none, sub, up, average, paeth };

/// Writes the row that `filtered` stands for to `row`. Throws InputError for an unknown filter.
void unfilter_row(RowFilter filter, const uint8_t* filtered, const uint8_t* above, uint8_t* row,
                  size_t length, size_t step);

/// The reverse, for RowFilter::paeth. `row` and `above` must each follow `step` zeros.
void paeth_filter_row(const uint8_t* row, const uint8_t* above, uint8_t* filtered, size_t length,
                      size_t step);

}  // namespace pixref::io
