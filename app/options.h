#pragma once

// The options that several commands share, and their values once parsed. Each reader throws
// InputError for a bad value.

#include <optional>

#include "app/command.h"
#include "core/chain.h"
#include "core/profile.h"

namespace pixref::app {

inline constexpr Option kParam{"-p,--param", "NAME=VALUE", "Effect parameter; see pixref list",
                               true};
inline constexpr Option kOutput{"-o,--output", "FILE", "Where to write the result"};
inline constexpr Option kOn{"--on", "cpu|gpu", "Where to run"};

inline constexpr Option kInput{"--input", "FILE|@name", "Input picture; @name is generated", true};
inline constexpr Option kDepth{"--depth", "FILE", "Depth that goes with the input"};
inline constexpr Option kMesh{"--mesh", "FILE|@name", "Input mesh; @name is generated"};
inline constexpr Option kSize{"--size", "WxH", "Size of generated inputs"};
inline constexpr Option kFormat{"--format", "rgba8|srgb8|rgba16|rgba16f|rgba32f",
                                "Format of the target"};
inline constexpr Option kIntermediate{"--intermediate", "rgba8|srgb8|rgba16|rgba16f|rgba32f",
                                      "Format between passes (default rgba32f)"};

inline constexpr Option kUniform{
    "-u,--uniform", "NAME=VALUE",
    "Shader uniform: numbers, an expression such as 1/width, or an image", true};
inline constexpr Option kPass{"--pass", "N,...", "Which passes of a file to run, from 0, in order"};
inline constexpr Option kDefine{"-D,--define", "NAME[=VALUE]", "Macro or keyword", true};
inline constexpr Option kEntry{"--entry", "NAME", "Entry point"};
inline constexpr Option kVertex{"--vertex", "FILE",
                                "Vertex stage (default: a sibling of the same stem)"};
inline constexpr Option kInclude{"-I,--include", "[PREFIX=]DIR", "Where to look for includes",
                                 true};
inline constexpr Option kFilter{"--filter", "linear|nearest",
                                "Sampler of a shader that declares none (default linear)"};

inline constexpr Option kProfile{"--profile", "desktop|lax|mobile",
                                 "What a correct GPU may do (default desktop)"};
inline constexpr Option kAllow{"--allow", "STEPS", "Extra allowance, in 8-bit steps"};

inline constexpr Option kDevice{"--device", "NAME", "Which GPU; see pixref devices"};
inline constexpr Option kThreads{"--threads", "N", "CPU threads (default: all)"};
inline constexpr Option kTimeout{"--timeout", "SECONDS",
                                 "Give up on a shader after this long (default 60)"};

inline constexpr Option kReport{"--report", "DIR", "Write an HTML report"};
inline constexpr Option kJunit{"--junit", "FILE", "Write JUnit XML"};
inline constexpr Option kJson{"--json", "", "Print one JSON document and nothing else"};

/// -u, --pass, -D, --entry, --vertex, -I and --filter.
std::vector<Option> shader_options();
/// --device, --threads and --timeout. The parser applies --threads to the whole process.
std::vector<Option> machine_options();

/// The value of an option whose help lists its choices, as in "cpu|gpu".
std::optional<std::string> choice_of(const Arguments& arguments, const Option& option);

/// `names` with the -p settings.
Chain chain_of(const Arguments& arguments, std::string_view names);
std::optional<Size> size_of(const Arguments& arguments);
std::optional<Format> format_of(const Arguments& arguments);
Format intermediate_of(const Arguments& arguments);
const Profile& profile_of(const Arguments& arguments);
float allowance_of(const Arguments& arguments);
double timeout_of(const Arguments& arguments);

/// Throws InputError if one of `options` was given: "--entry " followed by `reason`.
void refuse(const Arguments& arguments, const std::vector<Option>& options,
            std::string_view reason);

}  // namespace pixref::app
