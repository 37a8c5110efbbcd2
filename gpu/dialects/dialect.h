#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/plan.h"
#include "gpu/dialects/code.h"
#include "gpu/filter.h"

/// A reader turns a user's shader file into passes of GLSL, and says what the file's engine would
/// supply to them. It needs no OpenGL.
namespace pixref::gpu::dialects {

/// The bytes of a file, or nothing if there is no such file.
using FileReader = std::function<std::optional<std::string>(const std::filesystem::path&)>;

/// `-I DIR`, or `-I PREFIX=DIR` for the includes whose names start with PREFIX.
struct IncludePath {
  std::string prefix;
  std::filesystem::path folder;
};
IncludePath parse_include_path(std::string_view text);

inline constexpr int kMaxIncludeDepth = 64;
inline constexpr size_t kMaxSourceBytes = size_t{16} << 20;

struct SourceFile {
  std::filesystem::path path;
  std::string text;  ///< UTF-8 with no byte order mark; lines end in LF.
};

struct ReadOptions {
  std::vector<std::string> defines;  ///< "NAME" or "NAME=VALUE".
  std::vector<IncludePath> include_paths;
  std::string entry;             ///< An entry point or a technique; empty for the default.
  std::vector<int> passes;       ///< Which to run, from 0, in order; empty for all.
  std::filesystem::path vertex;  ///< Empty for a sibling of the same stem, if there is one.
  FileReader files;              ///< Empty for the disk. Every file is read through it.

  std::optional<std::string> bytes(const std::filesystem::path& path) const;
  std::optional<SourceFile> try_open(const std::filesystem::path& path) const;
  /// Throws InputError.
  SourceFile open(const std::filesystem::path& path) const;
  /// Looks beside the file `from`, then along `include_paths`.
  std::optional<SourceFile> find_include(std::string_view name,
                                         const std::filesystem::path& from) const;
  /// `passes`, or all of 0..count-1. Throws InputError for a pass that the file lacks.
  std::vector<int> chosen_passes(const SourceFile& file, int count) const;
};

/// The corner of the picture where uv and gl_FragCoord are (0, 0).
enum class Origin { bottom_left, top_left };
using gpu::Filter;

/// A uniform's value, written as `-u` takes it: numbers and expressions with commas between them.
/// gpu/user/expression.h lists the names that it may use, such as `width`, `time`, `projection`
/// and `_MainTex.height`.
struct Value {
  std::string expression;  ///< Empty for the initializer that the GLSL itself has.
  std::string source;      ///< For `inspect`: "Properties, line 4" or "supplied by Unity".
  /// An engine's value, which a user has no reason to vary, as opposed to a setting's default.
  bool from_engine = false;
  std::optional<std::array<double, 2>> range;  ///< Of its slider, if the file gives one.
};

/// A picture that a pass reads.
struct Picture {
  enum class Kind {
    automatic,  ///< Decided by the sampler's name, or `previous` if it is the only one.
    previous,   ///< What the pass before drew; the input, for the first.
    input,      ///< The colour input, whichever pass this is.
    depth,      ///< Linear view depth.
    /// As a depth buffer holds it: 0 at the expressions' `near`, 1 at their `far`.
    window_depth,
    reversed_depth,  ///< 1 - window_depth, which a float holds far more precisely.
    pass,            ///< What the latest earlier pass called `name` drew.
    constant,        ///< One texel of `color`.
    file,            ///< The image file `name`.
    missing,         ///< The user must give it with `-u`.
  };

  Kind kind = Kind::automatic;
  std::string name;
  Rgba color{};
};

struct Sampler {
  Picture picture;
  std::string source;  ///< For `inspect`.
  /// The texture's name, where that is not the sampler's. `-u` and expressions take either.
  std::string texture;
  /// What the file declares. `--filter` and the effect's `edge` decide the rest.
  std::optional<Filter> filter;
  std::optional<Edge> edge;
};

/// What a vertex attribute is fed. A full-screen pass draws a quad whose corner at uv (0, 0) has
/// position (-1, -1, 0, 1), under identity matrices. With no attributes it draws by gl_VertexID.
enum class Attribute {
  position,
  /// The quad's y is negated, for a top-left dialect whose clip space has y up, as Direct3D's has.
  /// The reader negates gl_Position.y to match. A mesh's positions are left alone, and the y of
  /// the captured vertices is negated back.
  position_y_up,
  unit_position,  ///< The quad spans 0..1, as uv does but with no offset.
  uv,
  color,  ///< White.
  normal,
  tangent,
};

enum class BlendFactor {
  zero,
  one,
  source_color,
  one_minus_source_color,
  source_alpha,
  one_minus_source_alpha,
  destination_color,
  one_minus_destination_color,
  destination_alpha,
  one_minus_destination_alpha,
  source_alpha_saturate,
};
enum class BlendOperation { add, subtract, reverse_subtract, min, max };

struct Blend {
  struct Equation {
    BlendFactor source = BlendFactor::one;
    BlendFactor destination = BlendFactor::zero;
    BlendOperation operation = BlendOperation::add;
  };

  Equation color;
  Equation alpha;
  std::array<bool, 4> mask = {true, true, true, true};
  Picture onto = {Picture::Kind::previous};  ///< What the target holds beforehand.
};

struct Varying {
  std::string name;
  std::string type;
  std::string value;  ///< For `inspect`. Empty if nothing supplies it, which stops a draw.
  std::string source;
};

template <class T>
using ByName = std::map<std::string, T, std::less<>>;

/// One draw. It has `vertex` and `fragment`, or `compute` alone, or `vertex` alone for a mesh.
/// The picture is the fragment output at location 0.
struct ShaderPass {
  std::string name;
  Code vertex;
  Code fragment;
  Code compute;
  bool es = false;                ///< GLSL ES, to be run in an ES context.
  bool compatibility = false;     ///< It needs OpenGL's compatibility profile.
  bool generated_vertex = false;  ///< The user gave no vertex stage.

  /// From a uniform's or sampler's name in the GLSL to the user's, where they differ:
  /// "_Globals._Color" to "_Color". Arrays go by their name with no "[0]".
  ByName<std::string> user_names;
  /// By the user's name. Entries that the pass does not use are harmless.
  ByName<Value> values;
  ByName<Sampler> samplers;
  /// Uniforms that the user declared as booleans or toggles, whatever their type in the GLSL.
  std::vector<std::string> booleans;
  /// Uniforms that the file declares, used or not. `-u` may name them without error.
  std::vector<std::string> declared;
  ByName<Attribute> attributes;   ///< By their name in the GLSL.
  std::vector<Varying> varyings;  ///< Those that the fragment stage uses. May be left empty.

  /// For people, where the file is GLSL itself: "GLSL ES 100".
  std::string language;
  /// A file with no #version may be in one of several. This is tried if the pass does not compile.
  std::shared_ptr<const ShaderPass> otherwise;

  std::string output_image;  ///< The image that a compute stage writes.
  bool in_place = false;     ///< That image is also its input.

  std::optional<Blend> blend;
  double scale = 1;  ///< Of the target against the input, rounded up.
};

struct ShaderFile {
  std::string dialect;  ///< For people: "Unity ShaderLab". Empty for plain GLSL.
  Origin origin = Origin::bottom_left;
  bool premultiplied_alpha = false;  ///< Its engine's textures hold colour times alpha.
  std::vector<ShaderPass> passes;    ///< Those that ReadOptions chose, in order.
  /// The names of all the file's passes, for `inspect`. May be left empty if there is only one.
  std::vector<std::string> pass_names;
  /// Sets of keywords, of which one each is defined at a time. An empty string stands for none.
  std::vector<std::vector<std::string>> keywords;
  std::vector<std::string> notes;  ///< What was assumed, for `inspect`.
};

struct Dialect {
  bool (*recognises)(const SourceFile& file);
  /// Throws InputError for a fault in the file and CannotJudge for a construct that is not
  /// supported, each with "file:line: ".
  ShaderFile (*read)(const SourceFile& file, const ReadOptions& options);
};

/// Reads a file with the first dialect that recognises it. The list is in dialect.cpp.
ShaderFile read_shader(const std::filesystem::path& path, const ReadOptions& options);

}  // namespace pixref::gpu::dialects
