#pragma once

#include "core/catalogue.h"
#include "core/plan.h"

namespace pixref {

/// What a catalogue entry uses to append its passes to a plan.
class Planner {
 public:
  Planner(Plan& plan, const Inputs& inputs, const Effect& effect, const Settings& settings,
          Format intermediate);

  /// The effect's colour input: the picture, or the result of the chain so far.
  Source input() const { return input_; }
  const Inputs& inputs() const { return inputs_; }
  Size size() const { return inputs_.color.size(); }
  /// The size divided by `factor`, rounded up.
  Size reduced(int factor) const;

  Alpha alpha() const;
  bool from_bottom() const;

  /// Appends a pass. What it leaves out defaults to the effect's name, the effect's input
  /// and the size of the first input. The edge mode is always the effect's.
  Source add(Pass pass);
  /// Appends the pass that makes the result: full size, with the effect's alpha.
  Source finish(Pass pass);
  /// Appends the mean of each `factor` × `factor` block, with the border texels repeated.
  Source downsample(std::string name, Source source, int factor);

 private:
  Plan& plan_;
  const Inputs& inputs_;
  const Effect& effect_;
  const Settings& settings_;
  Format intermediate_;
  Source input_;
};

}  // namespace pixref
