#pragma once

#include <string>

#include "core/profile.h"
#include "parity/result.h"

namespace pixref::parity {

/// Adds up the trials of one case, and gives the verdict on them all.
class Scorecard {
 public:
  explicit Scorecard(const Profile& profile) : profile_(profile) {}

  /// A pass on the way to the result cannot make a check conclusive.
  enum class Picture { result, intermediate };

  /// Judges one picture, and returns whether it matches. `input` and `stage` are as in Trial.
  bool add(std::string input, std::string stage, const Image& actual, const Envelope& envelope,
           Picture picture = Picture::result);
  /// Whether the latest trial is the one that the result shows, so that its pictures are wanted.
  bool shows_latest() const { return shows_latest_; }

  /// The verdict, message, profile, counts and shown trial. The rest is for the caller to fill in.
  Result result() const;

 private:
  Profile profile_;
  Result result_;
  bool shows_latest_ = false;
  bool rejects_blank_ = false;
  bool rejects_gain_ = false;
};

}  // namespace pixref::parity
