#pragma once

#include "parity/diagnosis/inquiry.h"

namespace pixref::parity {

/// Looks for other settings of an effect that reproduce the exhibits. Each `try_` returns whether
/// it proved some.
class SettingsSearch {
 public:
  SettingsSearch(Inquiry& inquiry, const Chain& chain, ReferenceOf reference_of);

  /// These three change one parameter.
  bool try_words();
  bool try_numbers();
  bool try_lists();
  /// Changes several, starting again from the best so far a few times over.
  bool try_several();

  /// The settings that were proven, or else those that came nearest.
  const Chain& best() const { return best_; }

 private:
  /// One parameter of one effect in the chain.
  struct Slot {
    size_t link;
    const Parameter* parameter;
  };

  std::vector<Slot> slots() const;
  Hypothesis hypothesis(const Chain& chain) const;
  /// Nothing if the parameter does not accept the value.
  static std::optional<Chain> with(Chain chain, Slot slot, const std::string& value);
  Chain pinned(Chain chain) const;
  double residual(const std::optional<Chain>& chain) const;
  bool proves(const std::optional<Chain>& chain, std::optional<Cause::Kind> kind = {});
  bool proves_near(const Chain& chain, Slot slot, const Numbers& numbers);
  bool try_number(const Chain& chain, Slot slot);
  bool try_list(Slot slot);
  bool try_word_and_count();

  Inquiry& inquiry_;
  Chain original_;
  ReferenceOf reference_of_;
  Chain base_;
  Chain best_;
  double least_ = 1;
};

}  // namespace pixref::parity
