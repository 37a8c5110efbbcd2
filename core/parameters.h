#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pixref {

/// One `-p name=value` of an effect. A value is one of `words`, or a list of numbers.
struct Parameter {
  std::string name;
  std::string default_value;  ///< As a user would write it. The word `auto` is explained in `help`.
  std::string help;
  std::vector<std::string> words;
  double min = 0;  ///< Inclusive, for each number.
  double max = 0;
  bool whole = false;
  int min_count = 0;  ///< How many numbers; none are accepted when max_count is 0.
  int max_count = 0;

  static Parameter real(std::string name, std::string fallback, double min, double max,
                        std::string help);
  static Parameter integer(std::string name, std::string fallback, int min, int max,
                           std::string help);
  /// The first word is the default.
  static Parameter choice(std::string name, std::vector<std::string> words, std::string help);
  Parameter or_words(std::vector<std::string> alternatives) &&;
  Parameter list(int at_least, int at_most) &&;

  /// "a whole number from 0 to 1024, or auto".
  std::string accepted() const;
};

/// A checked value for each parameter of one effect.
class Settings {
 public:
  /// The defaults. `parameters` must outlive the settings, as the catalogue's do.
  explicit Settings(std::span<const Parameter> parameters);

  /// Throws InputError for an unknown name or a value that the parameter does not accept.
  void set(std::string_view name, std::string_view text);

  bool has(std::string_view name) const { return values_.contains(name); }
  /// Whether `set` was called for it.
  bool given(std::string_view name) const { return has(name) && at(name).given; }
  /// The value as it was written.
  const std::string& text(std::string_view name) const { return at(name).text; }
  bool is(std::string_view name, std::string_view word) const { return text(name) == word; }
  /// Empty if the value is a word.
  const std::vector<double>& numbers(std::string_view name) const { return at(name).numbers; }
  double real(std::string_view name) const { return numbers(name).at(0); }
  int integer(std::string_view name) const { return static_cast<int>(real(name)); }

 private:
  struct Value {
    const Parameter* parameter;
    std::string text;
    std::vector<double> numbers;
    bool given = false;
  };

  const Value& at(std::string_view name) const;

  std::map<std::string, Value, std::less<>> values_;
};

}  // namespace pixref
