#include "parity/scorecard.h"

#include "core/formatted.h"

namespace pixref::parity {

bool Scorecard::add(std::string input, std::string stage, const Image& actual,
                    const Envelope& envelope, Picture picture) {
  const bool is_result = picture == Picture::result;
  const Judgement judgement = judge(actual, envelope);
  const bool first_failure = !judgement.matches() && result_.total.matches();
  shows_latest_ = first_failure || (is_result && !result_.shown);
  if (shows_latest_) {
    result_.shown = {std::move(input), actual.size(), actual.format(), std::move(stage), judgement};
  }
  ++result_.trials;
  result_.total += judgement;
  if (!judgement.matches() || !is_result) return judgement.matches();
  rejects_blank_ = rejects_blank_ || rejects_gain(actual, envelope, 0);
  rejects_gain_ = rejects_gain_ || rejects_gain(actual, envelope, profile_.telling_gain);
  return true;
}

Result Scorecard::result() const {
  Result result = result_;
  result.profile = profile_.name;
  if (!result.total.matches()) {
    result.verdict = Verdict::mismatch;
  } else if (!rejects_blank_ || !rejects_gain_) {
    result.verdict = Verdict::inconclusive;
    result.message = formatted(
        "every pixel is within its bounds, but {} would be too; try other inputs or settings",
        rejects_blank_ ? formatted("a gain of {}", profile_.telling_gain) : "a blank picture");
  }
  return result;
}

}  // namespace pixref::parity
