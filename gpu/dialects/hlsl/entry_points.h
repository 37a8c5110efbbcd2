#pragma once

#include "gpu/dialects/hlsl/compiler.h"
#include "gpu/dialects/hlsl/declarations.h"

/// HLSL joins stages by semantics, which may sit anywhere in parameters and structures. Each stage
/// is given an entry point of our own that calls the user's function and has one flat parameter,
/// named for its semantic, for everything that crosses between stages.
namespace pixref::gpu::dialects::hlsl {

/// A stage's function, with the arguments that a technique gives its uniform parameters.
struct Call {
  std::string function;
  Place place;
  std::vector<std::string> arguments;
};

struct Stages {
  std::optional<Call> vertex;    ///< Without one, the fragment stage gets uv and a white colour.
  std::optional<Call> fragment;  ///< Without one, the vertex stage is for a mesh.
  Model model = Model::modern;
  Origin origin = Origin::top_left;
};

/// A parameter of an entry point.
struct Input {
  std::string declaration;
  std::string semantic;
  Place place;
  std::optional<Attribute> attribute;  ///< What a vertex stage's input is fed, if pixref has it.
};

struct EntryPoint {
  Tokens code;
  ByName<Input> inputs;
  std::vector<std::string> notes;
};

/// The names under which a fragment stage with no vertex stage is given its inputs.
inline constexpr std::string_view kDefaultUv = "uv";
inline constexpr std::string_view kDefaultColor = "color";

EntryPoint fragment_entry(const Program& program, const Stages& stages);
/// `varyings` are the inputs that the fragment stage really reads.
EntryPoint vertex_entry(const Program& program, const Stages& stages,
                        const ByName<Input>& varyings);

}  // namespace pixref::gpu::dialects::hlsl
