#pragma once

#include <gmock/gmock.h>

#include <ostream>
#include <utility>

#include "api/pixref.h"

// GoogleTest matchers, included as <pixref/gtest.h>. Link GTest::gmock.
namespace pixref {

inline void PrintTo(const Image& image, std::ostream* out) {
  *out << to_string(image.size()) << ' ' << to_string(image.format()) << " image";
}

namespace parity {
inline void PrintTo(const Result& result, std::ostream* out) { *out << result.name; }
}  // namespace parity

namespace detail {

/// Matches what `judge` turns into a pass.
template <class Judge>
struct VerdictMatcher {
  using is_gtest_matcher = void;

  template <class Value>
  bool MatchAndExplain(const Value& value, std::ostream* out) const {
    const Result& result = judge(value);
    if (out != nullptr) *out << explain(result);
    return result.verdict == Verdict::pass;
  }
  void DescribeTo(std::ostream* out) const { *out << claim; }
  void DescribeNegationTo(std::ostream* out) const { *out << "not (" << claim << ')'; }

  std::string claim;
  Judge judge;
};

}  // namespace detail

/// For a Result. An inconclusive one does not pass.
inline auto Passes() {
  return detail::VerdictMatcher{"passes", [](const Result& result) { return result; }};
}

/// For an Image that a correct GPU may have made from `inputs`.
inline auto MatchesEffect(const Reference& reference, Inputs inputs) {
  return detail::VerdictMatcher{"matches " + reference.effect,
                                [reference, inputs = std::move(inputs)](const Image& actual) {
                                  return check_image(actual, reference, inputs);
                                }};
}

/// For an Image with the expected one's values.
inline auto MatchesImage(Image expected, DiffOptions options = {}) {
  return detail::VerdictMatcher{
      "matches the expected image",
      [expected = std::move(expected), options = std::move(options)](const Image& actual) {
        return diff_images(expected, actual, options);
      }};
}

}  // namespace pixref
