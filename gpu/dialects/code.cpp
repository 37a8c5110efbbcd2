#include "gpu/dialects/code.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "core/formatted.h"
#include "core/text.h"

namespace pixref::gpu::dialects {
namespace {

bool skip(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::optional<int> take_number(std::string_view& text) {
  int number = 0;
  const auto [stop, error] =
      std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), number);
  if (error != std::errc{}) return std::nullopt;
  text.remove_prefix(stop - text.data());
  return number;
}

/// Takes the place off the front of a line of a log, and gives its line number.
std::optional<int> take_place(std::string_view& text) {
  if (!take_number(text)) return std::nullopt;
  if (!skip(text, ":") && !skip(text, "(")) return std::nullopt;
  const std::optional<int> line = take_number(text);
  if (skip(text, "(")) take_number(text);
  text.remove_prefix(std::min(text.size(), text.find_first_not_of("): ")));
  return line;
}

}  // namespace

std::string to_string(const Location& location) {
  return location.line == 0 ? location.file : formatted("{}:{}", location.file, location.line);
}

void Code::append(std::string_view lines, const Location& first) {
  if (lines.empty()) return;
  runs_.push_back({lines_ + 1, first});
  text_ += lines;
  if (!lines.ends_with('\n')) text_ += '\n';
  lines_ += static_cast<int>(std::ranges::count(lines, '\n')) + (lines.ends_with('\n') ? 0 : 1);
}

void Code::append(const Code& other) {
  for (const Run& run : other.runs_) runs_.push_back({run.start + lines_, run.first});
  text_ += other.text_;
  lines_ += other.lines_;
}

Location Code::locate(int line) const {
  const auto after = std::ranges::upper_bound(runs_, std::min(line, lines_), {}, &Run::start);
  if (after != runs_.begin() && !after[-1].first.file.empty()) {
    const Run& run = after[-1];
    return {run.first.file,
            run.first.line == 0 ? 0 : run.first.line + std::min(line, lines_) - run.start};
  }
  // Generated lines belong to the user's file as a whole, which comes after what it includes.
  const auto named = std::find_if(runs_.rbegin(), runs_.rend(),
                                  [](const Run& run) { return !run.first.file.empty(); });
  return named == runs_.rend() ? Location{} : Location{named->first.file};
}

std::string Code::relocate(std::string_view log) const {
  std::vector<std::string> lines = split(trim(log), '\n');
  for (std::string& line : lines) {
    std::string_view rest = line;
    const std::string_view level = skip(rest, "ERROR: ")     ? "error: "
                                   : skip(rest, "WARNING: ") ? "warning: "
                                                             : "";
    if (const std::optional<int> number = take_place(rest)) {
      line = formatted("{}: {}{}", to_string(locate(*number)), level, rest);
    }
  }
  return join(lines, "\n");
}

Code Code::with_text(std::string text) const {
  Code copy = *this;
  copy.text_ = std::move(text);
  return copy;
}

}  // namespace pixref::gpu::dialects
