#include "parity/geometry/check_mesh.h"

#include "core/error.h"
#include "core/text.h"
#include "gpu/executor.h"
#include "gpu/geometry/mesh_renderer.h"
#include "parity/geometry/picture.h"
#include "parity/geometry/vertex_cause.h"
#include "parity/geometry/vertices.h"
#include "parity/scorecard.h"
#include "rasterizer/rasterizer.h"
#include "rasterizer/vertex_stage.h"

namespace pixref::parity {
namespace {

constexpr Size kDefaultSize = {251, 187};

/// Settings beyond the user's, as -p takes them.
using Variant = std::vector<std::string>;

/// Between them, every space, rounding, mapping, filter and kind of culling, and a cut by the near
/// plane.
std::vector<Variant> builtin_variants() {
  return {{"space=world", "rounding=half-even", "cull=back", "texture-filter=nearest"},
          {"space=view", "rounding=floor", "cull=front"},
          {"space=screen", "resolution=40,30", "mapping=affine", "camera=0.6,0.7,1.3", "near=0.5"}};
}

Variant moved(const Mesh& mesh, Variant variant = {}) {
  const glm::vec3 shift = glm::vec3(0.037F, -0.021F, 0.013F) * std::min(mesh.span(), 1e9F);
  variant.insert(variant.end(),
                 {"rotation=11,37,7", "scale=1.1",
                  formatted("position={:.3g},{:.3g},{:.3g}", shift.x, shift.y, shift.z)});
  return variant;
}

template <glm::length_t kLength>
std::string in_brackets(glm::vec<kLength, float> vector) {
  std::vector<std::string> numbers(kLength);
  for (int i = 0; i < kLength; ++i) numbers[i] = formatted("{:.6g}", vector[i]);
  return "(" + join(numbers, ", ") + ")";
}

class MeshCheck {
 public:
  MeshCheck(gpu::Device& device, const Chain& chain, const CheckOptions& options,
            const UserVertexStage* user)
      : device_(device),
        chain_(chain),
        options_(options),
        user_(user),
        renderer_(device),
        scorecard_(options.profile) {}

  /// Returns false at the first mismatch.
  bool run(const MeshChoice& choice, bool with_builtin_variants) {
    io::MeshFile file = load_mesh(choice);
    choice_ = choice;
    mesh_ = std::move(file.mesh);
    notes_.insert(notes_.end(), file.notes.begin(), file.notes.end());
    renderer_.load(mesh_);

    std::vector<Variant> variants = {{}};
    if (!settings().given("rotation") && !settings().given("position") &&
        !settings().given("scale")) {
      variants.push_back(moved(mesh_));
    }
    if (with_builtin_variants) {
      for (const Variant& variant : builtin_variants()) variants.push_back(moved(mesh_, variant));
    }
    return std::ranges::all_of(variants, [&](const Variant& variant) { return run(variant); });
  }

  Result finish() {
    Result result = scorecard_.result();
    const Against against(chain_.name(), chain_.assignments());
    result.name =
        user_ ? formatted("{} against {}", user_->name, against.title()) : against.title();
    result.device = device_.info().name;
    result.pictures = std::move(pictures_);
    result.notes = notes_;
    if (cause_) {
      result.verdict = Verdict::mismatch;
      result.message = message_;
      result.cause = cause_;
      result.reproduce = reproduce();
      // Vertices can be off by too little to change a pixel.
      if (result.total.matches()) {
        result.shown.reset();
        result.pictures.reset();
      }
      return result;
    }
    result.notes.push_back(formatted("{} vertices are in place", vertices_));
    if (undecided_ > 0) {
      result.notes.back() += formatted("; {} are undecided, being near a tie", undecided_);
    }
    if (certain_ == 0) {
      result.verdict = Verdict::inconclusive;
      result.message =
          "no pixel is certainly covered; try a finer grid, another camera or a larger size";
    } else if (snaps_ && !snapping_shows_) {
      const char* problem = "snapping moves no vertex, so a shader that does not snap would match";
      if (user_) {
        result.verdict = Verdict::inconclusive;
        result.message = formatted("{}; try another mesh or grid", problem);
      } else {
        result.notes.emplace_back(problem);
      }
    }
    return result;
  }

 private:
  const Settings& settings() const { return chain_.links().front().settings; }

  bool run(const Variant& variant) {
    Settings varied = settings();
    for (const std::string& assignment : variant) {
      const std::vector<std::string> sides = split(assignment, '=');
      varied.set(sides[0], sides[1]);
    }
    stage_ = variant.empty() ? "" : "with " + join(variant, " ");
    shot_ = plan_shot(mesh_, varied, options_.inputs.size.value_or(kDefaultSize));
    shaded_ = user_ ? user_->run(mesh_, shot_) : renderer_.capture(shot_);
    if (!judge_vertices()) return false;

    const int bits = device_.info().subpixel_bits;
    if (bits < options_.profile.subpixel_bits) {
      throw CannotJudge(
          "the vertices are right, but their picture cannot be judged: {} has {} sub-pixel bits "
          "and "
          "the {} profile needs {}; use --profile lax",
          device_.info().name, bits, options_.profile.name, options_.profile.subpixel_bits);
    }
    for (const Format format : options_.formats()) {
      const int64_t certain = judge_picture(format, shaded_);
      if (variant.empty()) certain_ += certain;
      if (cause_) return false;
    }
    return true;
  }

  bool judge_vertices() {
    const VertexJudgement found = judge_positions(mesh_, shot_, shaded_);
    vertices_ += std::ssize(shaded_);
    undecided_ += found.undecided;
    const std::string where = choice_.mesh + (stage_.empty() ? "" : ", " + stage_);
    if (found.worst) {
      const size_t i = found.worst->index;
      message_ = formatted(
          "{} of {} vertices are misplaced on {}\nworst: the vertex at {} went to {} in clip "
          "space, "
          "not {}",
          found.misplaced, shaded_.size(), where, in_brackets(mesh_.vertices[i].position),
          in_brackets(shaded_[i].position), in_brackets(found.worst->expected));
      cause_ = explain_positions(mesh_, shot_, shaded_);
    } else if (const auto i = find_wrong_attribute(mesh_, shot_, shaded_)) {
      message_ = formatted("the vertex at {} on {} has the colour {} and the uv {}",
                           in_brackets(mesh_.vertices[*i].position), where,
                           in_brackets(shaded_[*i].color), in_brackets(shaded_[*i].uv));
      cause_ = {.text = "unknown; the positions are right, but the lighting or the uv is not"};
    }
    if (cause_) {
      // Shows what the fault does to the picture.
      judge_picture(options_.formats().back(), rasterizer::shade_vertices(mesh_, shot_));
      return false;
    }
    snaps_ = shot_.snap.grid > 0;
    if (snaps_ && !snapping_shows_) {
      Shot unsnapped = shot_;
      unsnapped.snap.grid = 0;
      const std::vector<ShadedVertex> plain = rasterizer::shade_vertices(mesh_, unsnapped);
      snapping_shows_ = judge_positions(mesh_, shot_, plain).misplaced > 0;
    }
    return true;
  }

  /// Holds the GPU's picture against what `expected` should give. Returns how many pixels must be
  /// covered.
  int64_t judge_picture(Format format, std::span<const ShadedVertex> expected) {
    Frame frame = user_ ? renderer_.draw(shaded_, shot_, format) : renderer_.draw(shot_, format);
    const PictureBounds bounds =
        bound_picture(mesh_, expected, shot_, frame, options_.profile, options_.allowance);
    const bool color_matches = scorecard_.add(choice_.mesh, stage_, frame.color, bounds.color);
    keep(frame.color, bounds.color, color_matches, "coverage or colour");
    // A depth that matches adds nothing to show, and would double the count of pixels.
    if (color_matches && !judge(frame.depth, bounds.depth).matches()) {
      scorecard_.add(choice_.mesh, stage_ + (stage_.empty() ? "depth" : ", depth"), frame.depth,
                     bounds.depth);
      keep(frame.depth, bounds.depth, false, "depth");
    }
    if (!cause_ && chain_.links().size() > 1) {
      judge_effects(rasterizer::as_inputs(std::move(frame), shot_), format);
    }
    return bounds.certain;
  }

  void judge_effects(const Inputs& inputs, Format format) {
    const Plan plan = chain_.plan(inputs, format, options_.intermediate);
    const Image actual = gpu::render(device_, plan, inputs);
    const Envelope envelope = cpu::envelope(plan, inputs, options_.tolerance());
    keep(actual, envelope, scorecard_.add(choice_.mesh, "image effects", actual, envelope),
         "image effects");
  }

  void keep(const Image& actual, const Envelope& envelope, bool matches, std::string_view what) {
    if (options_.pictures && scorecard_.shows_latest()) {
      pictures_ = {.expected = midpoint(envelope), .actual = actual, .envelope = envelope};
    }
    if (matches || cause_) return;
    cause_ = {.text = formatted("unknown; the vertices are right, but not the driver's {}", what)};
  }

  std::string reproduce() const {
    CheckOptions options = options_;
    options.inputs.size.reset();
    if (!choice_.texture.empty()) {
      options.arguments.insert(options.arguments.end(), {"--input", choice_.texture});
    }
    if (const auto size = options_.inputs.size) {
      options.arguments.insert(options.arguments.end(), {"--size", to_string(*size)});
    }
    return options.command(Against(chain_.name(), chain_.assignments()), choice_.mesh);
  }

  gpu::Device& device_;
  const Chain& chain_;
  const CheckOptions& options_;
  const UserVertexStage* user_;
  gpu::MeshRenderer renderer_;

  // The trial in hand.
  MeshChoice choice_;
  Mesh mesh_;
  Shot shot_;
  std::string stage_;
  std::vector<ShadedVertex> shaded_;

  // What all the trials have shown.
  Scorecard scorecard_;
  int64_t vertices_ = 0;
  int64_t undecided_ = 0;
  int64_t certain_ = 0;  ///< Pixels, under the settings as given.
  bool snaps_ = false;
  bool snapping_shows_ = false;
  std::vector<std::string> notes_;
  std::string message_;
  std::optional<Cause> cause_;  ///< Set by a mismatch.
  std::optional<Pictures> pictures_;
};

}  // namespace

Result check_mesh(gpu::Device& device, const Chain& chain, const MeshChoice& choice,
                  const CheckOptions& options, const UserVertexStage* user) {
  if (user != nullptr && chain.links().size() > 1) {
    throw InputError("a vertex shader stands for {} alone; check the effects after it apart",
                     chain.links().front().effect->name);
  }
  MeshCheck check(device, chain, options, user);
  const bool varied = user == nullptr && chain.assignments().empty();
  const std::vector<std::string> meshes =
      choice.mesh.empty() ? std::vector<std::string>{kDefaultMesh, "@sphere", "@cube"}
                          : std::vector{choice.mesh};
  for (const std::string& mesh : meshes) {
    if (!check.run({mesh, choice.texture}, varied && mesh == kDefaultMesh)) break;
  }
  return check.finish();
}

}  // namespace pixref::parity
