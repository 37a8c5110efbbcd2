#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pixref::gpu::dialects {

/// A place in a user's file. Line 0 stands for the file as a whole.
struct Location {
  std::string file;
  int line = 0;
};

/// "blur.frag:12", or "blur.frag".
std::string to_string(const Location& location);

/// Source text that remembers where each of its lines came from.
class Code {
 public:
  /// Adds whole lines, which count on from `first` unless its line is 0.
  void append(std::string_view lines, const Location& first = {});
  void append(const Code& other);

  bool empty() const { return text_.empty(); }
  const std::string& text() const { return text_; }
  /// Where line `line` of the text, counted from 1, came from.
  Location locate(int line) const;
  /// A compiler's log with its places, "0:12(5)" or "0(12)" or "ERROR: 0:12", turned into the
  /// user's file and line.
  std::string relocate(std::string_view log) const;
  /// The same places with another text of as many lines.
  Code with_text(std::string text) const;

  /// Set when the text is a translation. The driver's refusing it is then no fault of the user's.
  bool translated = false;

 private:
  struct Run {
    int start;  ///< The line of the text at which it starts.
    Location first;
  };

  std::string text_;
  std::vector<Run> runs_;
  int lines_ = 0;
};

}  // namespace pixref::gpu::dialects
