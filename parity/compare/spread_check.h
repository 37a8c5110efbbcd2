#pragma once

#include <optional>
#include <string>

#include "parity/compare/spread.h"
#include "parity/scorecard.h"

namespace pixref::parity {

/// Holds a shader's pictures against spreads, and gives the verdict on them all.
class SpreadCheck {
 public:
  /// `options` must outlive this.
  explicit SpreadCheck(const CheckOptions& options)
      : options_(options), scorecard_(options.profile) {}

  struct Sample {
    std::string input;  ///< As in Trial.
    std::string stage;
    const Inputs& inputs;
    const Rendition& shader;
    /// What made the spread, if it can still be drawn. It is perturbed only if that is needed.
    const Rendition* original = nullptr;
  };

  /// Whether the picture matches. Add no more after one that does not.
  bool add(const Sample& sample, Spread spread);
  Result result() const;

 private:
  Cause cause_of(const Sample& sample, const Pictures& pictures) const;

  const CheckOptions& options_;
  Scorecard scorecard_;
  std::optional<Pictures> pictures_;
  std::optional<Result> mismatch_;
};

}  // namespace pixref::parity
