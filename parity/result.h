#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/envelope.h"
#include "parity/metrics/metrics.h"
#include "parity/verdict.h"

namespace pixref::parity {

/// From best to worst. `unsupported` and `error` mean that nothing was judged: the first stands for
/// CannotJudge and the second for InputError.
enum class Verdict { pass, inconclusive, unsupported, mismatch, error };

std::string_view to_string(Verdict verdict);

/// The weights that a linear shader gives to the texels round a pixel, row by row from the top.
struct Kernel {
  Size size;
  std::vector<float> weights;
};

/// Why a picture differs from the expected one.
struct Cause {
  enum class Kind {
    unknown,
    flip,
    shift,
    gain,
    bias,
    swap,
    alpha,
    premultiplied,
    srgb,
    border,
    nan,
    unwritten,
    clamp,
    truncation,
    transpose,
    texel_boundary,
    parameter,
    matrix,
    kernel,
    precision,
    snapped_w,
  };

  Kind kind = Kind::unknown;
  std::string text;  ///< A sentence with the fault's size, such as "matches sigma=2.4".
  /// The fault reproduces every pixel. If not, the text is worded as a guess.
  bool proven = false;
  /// Of a linear shader. The two have the same size, and the pixel itself is at their centre.
  std::optional<Kernel> expected_kernel;
  std::optional<Kernel> actual_kernel;
};

std::string_view to_string(Cause::Kind kind);

/// One picture that was held against its envelope.
struct Trial {
  std::string input;  ///< "@noise" or a path.
  Size size;
  Format format = Format::rgba8;
  std::string stage;  ///< What sets it apart from the others, such as "pass gx, compute".
  Judgement judgement;
};

/// What a report shows of one trial. All have the trial's size, but for `input`, which may be
/// empty.
struct Pictures {
  Image input;
  Image expected;
  Image actual;
  Envelope envelope;
};

/// The outcome of one case, whichever command ran it.
struct Result {
  std::string name;  ///< Unique in a run, such as "blur.frag against gaussian-blur".
  Verdict verdict = Verdict::pass;
  std::string message;             ///< Why, when the verdict is neither pass nor mismatch.
  std::vector<std::string> notes;  ///< Such as "the shader writes alpha 1".
  std::string device;
  std::string profile;

  int trials = 0;
  Judgement total;             ///< Over all the trials.
  std::optional<Trial> shown;  ///< The trial that failed, or else one that stands for the rest.
  std::optional<Pictures> pictures;  ///< Of `shown`, if they were asked for.
  std::optional<Cause> cause;
  std::optional<Scores> scores;
  std::string reproduce;  ///< A shell command.
  double seconds = 0;
};

/// The exit status: that of the worst verdict, or 3 if there are no results.
int exit_status(std::span<const Result> results);

/// Lines for people, to stand under the name and verdict: the counts, the worst pixel and the
/// cause of a mismatch, or how tight a pass was.
std::vector<std::string> describe(const Result& result);

/// One JSON document with a `results` array.
std::string to_json(std::span<const Result> results);

/// Runs and times one case. An InputError or CannotJudge becomes its verdict, under `name`.
Result guarded(const std::string& name, const std::function<Result()>& run);

/// The words as one line for a POSIX shell, quoted where they need it.
std::string shell_command(const std::vector<std::string>& words);

}  // namespace pixref::parity
