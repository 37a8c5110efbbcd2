#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "parity/benchmark/measurement.h"

namespace pixref::parity::benchmark {

using Table = std::vector<std::vector<std::string>>;

/// To three significant digits, or whole from 100 up.
std::string format_milliseconds(double milliseconds);

/// The measurements of each effect and format, in their order.
std::vector<std::vector<Measurement>> group_by_work(std::span<const Measurement> all);

/// One group for people: a row of headings, then a row for each measurement.
Table to_table(std::span<const Measurement> group);
/// Sentences to go under that table: where the GPU starts to win, and what was not verified.
std::vector<std::string> remarks(std::span<const Measurement> group);
/// A line for each device that was used.
std::vector<std::string> describe_devices(std::span<const Measurement> all);

/// An array with an object for each measurement.
std::string to_json(std::span<const Measurement> all);
/// The same fields as RFC 4180 rows, under a row of their names.
std::string to_csv(std::span<const Measurement> all);
/// A page with charts, which needs no other file.
std::string to_html(std::span<const Measurement> all);

/// Reads from to_json's text what a comparison needs. `name` is for messages. Throws InputError.
std::vector<Measurement> from_json(std::string_view text, std::string_view name);

}  // namespace pixref::parity::benchmark
