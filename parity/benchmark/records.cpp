// Measurements for programs: JSON and CSV, with the same fields.

#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/text.h"
#include "parity/benchmark/output.h"

namespace pixref::parity::benchmark {
namespace {

using Json = nlohmann::ordered_json;

/// The least size that was measured or interpolated at which the GPU is ahead, or null.
Json winning_pixels(std::span<const Measurement> all, const Measurement& m, bool with_transfers) {
  const std::optional<Crossover> found = crossover(all, m, with_transfers);
  if (!found || found->kind == Crossover::Kind::never) return nullptr;
  return std::llround(found->pixels);
}

Json to_record(const Measurement& m, std::span<const Measurement> all) {
  const Change change = change_of(m);
  return {{"effect", m.effect},
          {"settings", m.settings},
          {"backend", to_string(m.backend)},
          {"shader", m.shader},
          {"width", m.size.width},
          {"height", m.size.height},
          {"format", to_string(m.format)},
          {"median_ms", m.time ? Json(m.time->median) : Json()},
          {"spread_ms", m.time ? Json(m.time->spread) : Json()},
          {"samples", m.time ? m.time->samples : 0},
          {"upload_ms", m.transfers ? Json(m.transfers->upload.median) : Json()},
          {"readback_ms", m.transfers ? Json(m.transfers->readback.median) : Json()},
          {"total_ms", m.transfers ? Json(m.transfers->total.median) : Json()},
          {"wins_from_pixels", winning_pixels(all, m, false)},
          {"wins_with_transfers_from_pixels", winning_pixels(all, m, true)},
          {"device", m.device},
          {"software", m.software},
          {"status", to_string(m.status)},
          {"problem", m.problem},
          {"baseline_ms", m.baseline ? Json(m.baseline->median) : Json()},
          {"change", change == Change::none ? Json() : Json(to_string(change))}};
}

std::string to_cell(const Json& value) {
  if (!value.is_string()) return value.is_null() ? "" : value.dump();
  std::string text = value;
  // A spreadsheet would run such a cell as a formula.
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  return '"' + join(split(text, '"'), "\"\"") + '"';
}

}  // namespace

std::string to_json(std::span<const Measurement> all) {
  Json records = Json::array();
  for (const Measurement& m : all) records.push_back(to_record(m, all));
  return records.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string to_csv(std::span<const Measurement> all) {
  std::string csv;
  for (const Measurement& m : all) {
    const Json record = to_record(m, all);
    std::vector<std::string> names;
    std::vector<std::string> cells;
    for (const auto& [name, value] : record.items()) {
      names.push_back(name);
      cells.push_back(to_cell(value));
    }
    if (csv.empty()) csv = join(names, ",") + "\r\n";
    csv += join(cells, ",") + "\r\n";
  }
  return csv;
}

std::vector<Measurement> from_json(std::string_view text, std::string_view name) try {
  const Json records = Json::parse(text);
  if (!records.is_array()) throw InputError("it is not an array");
  std::vector<Measurement> all;
  for (const Json& record : records) {
    Measurement m = {.effect = record.at("effect"),
                     .settings = record.value("settings", ""),
                     .size = {record.at("width"), record.at("height")},
                     .format = parse_format(record.at("format").get<std::string>()),
                     .backend = parse_backend(record.at("backend").get<std::string>()),
                     .shader = record.value("shader", ""),
                     .device = record.value("device", "")};
    if (!record.at("median_ms").is_null()) {
      m.time = {record.at("median_ms"), record.value("spread_ms", 0.0), record.value("samples", 0)};
      if (m.time->median <= 0) throw InputError("median_ms must be above 0");
    }
    all.push_back(std::move(m));
  }
  return all;
} catch (const std::exception& error) {
  throw InputError("{} is not a saved run of 'pixref bench --json': {}", name, error.what());
}

}  // namespace pixref::parity::benchmark
