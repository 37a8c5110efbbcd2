#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/chain.h"
#include "cpu/envelope.h"
#include "parity/diagnosis/diagnosis.h"

namespace pixref::parity {

/// What a shader is meant to compute: a chain of effects, or one named pass of an effect.
class Against {
 public:
  /// `name` is "bloom", "bloom+noir" or "bloom.bright". Throws InputError.
  explicit Against(std::string_view name, const std::vector<std::string>& assignments = {});
  explicit Against(Chain chain) : chain_(std::move(chain)) {}

  const Chain& chain() const { return chain_; }
  /// Empty for the whole chain.
  const std::string& pass() const { return pass_; }
  std::string name() const;
  /// The name and the settings that were given: "bloom sigma=3".
  std::string title() const;

  /// Sets `parameter` wherever it was not given and `word` is among its choices.
  void prefer(std::string_view parameter, const std::string& word);
  /// The value of `parameter` in the first effect that has it, or else empty.
  std::string setting(std::string_view parameter) const;
  /// This, and then each other way of treating alpha that the settings leave open.
  std::vector<Against> alpha_choices() const;
  /// The same pass of the same effects, with other settings.
  Against with(Chain chain) const;
  /// What is right on any inputs, for diagnosis.
  Reference reference(cpu::Tolerance tolerance, Format intermediate) const;

 private:
  Chain chain_;
  std::string pass_;
};

/// An Against on one input: what the shader reads, and what it should write.
class Expectation {
 public:
  /// `inputs` must outlive this. Throws InputError.
  Expectation(const Against& against, const Inputs& inputs, Format target, Format intermediate);

  /// The last pass that the shader stands for.
  const Pass& pass() const { return plan_.passes[index_]; }
  /// How many passes the shader stands for.
  int draws() const { return whole_ ? static_cast<int>(plan_.passes.size()) : 1; }
  /// What the shader's samplers should do beyond the border.
  Edge edge() const;
  /// Whether other passes follow, so that values outside 0..1 matter.
  bool is_inner() const { return index_ + 1 < plan_.passes.size(); }
  /// Whether nothing reads the alpha that the shader writes.
  bool ignores_alpha() const { return is_inner() && pass().alpha == Alpha::one; }
  /// The pictures that the shader reads, in order. For one pass the CPU renders them.
  std::vector<const Image*> sources() const;

  Image picture() const;
  Envelope envelope(const cpu::Tolerance& tolerance) const;

 private:
  const Inputs* inputs_;
  Plan plan_;
  bool whole_;
  size_t index_;
  std::vector<Image> passes_;  ///< Empty for a whole chain.
};

}  // namespace pixref::parity
