#pragma once

#include <functional>
#include <optional>

#include "core/chain.h"
#include "core/envelope.h"
#include "parity/result.h"

namespace pixref::parity {

/// Draws something on any inputs, into rgba32f, unclamped.
using Draw = std::function<Image(const Inputs&)>;

/// What is right, on any inputs. Both are rgba32f and unclamped.
struct Reference {
  Draw picture;
  std::function<Envelope(const Inputs&)> envelope;
};

/// The same for other settings of the effect.
using ReferenceOf = std::function<Reference(const Chain&)>;

/// A mismatch. The three pictures are enough; each further member lets more causes be tested.
struct Evidence {
  const Image& expected;
  const Image& actual;
  const Envelope& envelope;
  bool clamped = false;  ///< Both sides were clamped to 0..1 before they were judged.

  const Inputs* inputs = nullptr;
  std::optional<Reference> reference;  ///< Needs `inputs`.
  std::optional<Chain> chain;          ///< Needs `reference` and `reference_of`.
  ReferenceOf reference_of;

  Draw shader;              ///< The one that is wrong. Needs `reference`.
  bool fixed_size = false;  ///< The user chose the size, so the shader may count on it.
  bool opaque_only = false;
};

/// Tests one fault after another, and names the first that reproduces the actual picture. With a
/// shader to draw, the fault must reproduce several generated pictures too. Failing that, the
/// result is the best guess, worded as one, or `unknown`.
Cause diagnose(const Evidence& evidence);

/// For a mismatch whose pixels still hold what the target was filled with.
Cause unwritten_cause();

/// The effects and settings whose colour matches that of `shader` on a few small pictures, each
/// passed to `accept` until it returns true. `candidates` are the chains to start from.
std::optional<Chain> find_match(const Draw& shader, const std::vector<Chain>& candidates,
                                const ReferenceOf& reference_of, bool opaque_only,
                                const std::function<bool(const Chain&)>& accept);

}  // namespace pixref::parity
