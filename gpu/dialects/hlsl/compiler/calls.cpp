// Makes each call reach the function that Direct3D's compiler would choose.

#include "core/text.h"
#include "gpu/dialects/hlsl/compiler/edits.h"
#include "gpu/dialects/hlsl/compiler/steps.h"
#include "gpu/dialects/hlsl/declarations.h"

namespace pixref::gpu::dialects::hlsl {
namespace {

using Overloads = ByName<std::vector<const Declaration*>>;

/// Every call is inlined, so a few lines can stand for any amount of code.
constexpr size_t kMaxInlinedTokens = 500'000;

bool is_call_at(TokenSpan tokens, size_t i) {
  return token_at(tokens, i + 1) == "(" && !is_declared_at(tokens, i) && !is_member_at(tokens, i);
}

/// The length of a function's longest overload with its calls inlined. Throws past the limit.
size_t inlined_length(const std::string& name, const Overloads& functions, ByName<size_t>& known,
                      int depth = 0) {
  const auto found = functions.find(name);
  if (found == functions.end()) return 0;
  const auto [entry, is_new] = known.try_emplace(name, 0);
  if (!is_new) return entry->second;
  size_t longest = 0;
  for (const Declaration* function : found->second) {
    const Tokens& tokens = function->tokens;
    size_t length = tokens.size();
    for (size_t i = 0; i < tokens.size() && depth < kMaxNesting; ++i) {
      if (is_call_at(tokens, i))
        length += inlined_length(tokens[i].text, functions, known, depth + 1);
    }
    if (length > kMaxInlinedTokens || depth == kMaxNesting) {
      throw refusal(function->place,
                    "with its calls inlined, '{}' is over {} tokens long or {} calls deep", name,
                    kMaxInlinedTokens, kMaxNesting);
    }
    longest = std::max(longest, length);
  }
  return entry->second = longest;
}

/// Whether all the overloads that could take `count` arguments want one scalar type at `index`.
std::optional<std::string> scalar_parameter(const std::vector<const Declaration*>& overloads,
                                            size_t count, size_t index) {
  std::optional<std::string> type;
  for (const Declaration* function : overloads) {
    const std::vector<Variable>& parameters = function->fields;
    if (parameters.size() < count ||
        (parameters.size() > count && parameters[count].initialiser.empty()))
      continue;
    const Variable& parameter = parameters[index];
    const auto shape = shape_of(parameter.type);
    if (!shape || shape->components() > 1 || !parameter.dimensions.empty() || parameter.is("out") ||
        parameter.is("inout") || type.value_or(parameter.type) != parameter.type) {
      return std::nullopt;
    }
    type = parameter.type;
  }
  return type;
}

/// glslang cuts an argument down to a shorter vector, but not to a scalar.
Tokens truncate_arguments(const Tokens& source, const Overloads& functions) {
  return rewrite(source, [&](const Tokens& tokens, size_t i, Edits& edits) {
    const auto found = functions.find(tokens[i].text);
    if (found == functions.end() || !is_call_at(tokens, i)) return;
    const auto arguments = split_list(Cursor(TokenSpan(tokens).subspan(i + 1)).group("("));
    for (size_t n = 0; n < arguments.size(); ++n) {
      const auto type = scalar_parameter(found->second, arguments.size(), n);
      if (!type) continue;
      const size_t start = arguments[n].data() - tokens.data();
      edits.insert(start, formatted("({})(", *type));
      edits.insert(start + arguments[n].size(), ")");
    }
  });
}

/// How many arguments an intrinsic that works component by component takes, or else 0.
size_t arity_of(std::string_view name) {
  constexpr std::string_view kByArity[] = {
      "abs acos asin atan ceil cos cosh degrees exp exp2 floor frac log log10 log2 radians rcp "
      "round "
      "rsqrt saturate sin sinh sqrt tan tanh trunc",
      "atan2 fmod max min pow step", "clamp lerp mad smoothstep"};
  for (size_t i = 0; i < std::size(kByArity); ++i) {
    if (std::ranges::count(split(kByArity[i], ' '), name) > 0) return i + 1;
  }
  return 0;
}

/// In glslang a user's overload hides the intrinsic. So the overloads take another name, under
/// which the intrinsic joins them for each size that they lack.
Tokens keep_intrinsics(Tokens source, Overloads& functions) {
  std::string forwards;
  std::erase_if(functions, [&](const auto& entry) {
    const auto& [name, overloads] = entry;
    const size_t arity = arity_of(name);
    if (arity == 0) return false;
    for (size_t i = 0; i < source.size(); ++i) {
      if (source[i] == name && token_at(source, i + 1) == "(") source[i].text = "pixref_" + name;
    }
    const auto arguments = split(std::string_view("a,b,c").substr(0, 2 * arity - 1), ',');
    for (const std::string type : {"float", "float2", "float3", "float4"}) {
      const bool own = std::ranges::any_of(overloads, [&](const Declaration* function) {
        return function->fields.size() == arity && function->fields[0].type == type;
      });
      if (own) continue;
      forwards += formatted("{0} pixref_{1}({0} {2}) {{ return {1}({3}); }}", type, name,
                            join(arguments, ", " + type + " "), join(arguments, ", "));
    }
    return true;
  });
  Tokens result = lex(forwards, "", true);
  append(result, source);
  return result;
}

/// Direct3D's compiler has one sampler type under several names. glslang has sampler2D for tex2D()
/// and SamplerState for Sample(), so each sampler gets the one that its use calls for.
Tokens type_samplers(const Tokens& source) {
  ByName<std::string> types;
  std::string usual = "sampler2D";
  for (size_t i = 0; i + 2 < source.size(); ++i) {
    const std::string& call = source[i].text;
    if (source[i + 1] != "(" || is_declared_at(source, i)) continue;
    if (is_member_at(source, i) && (call.starts_with("Sample") || call.starts_with("Gather"))) {
      types[source[i + 2].text] = usual = "SamplerState";
    }
    for (const std::string kind : {"1D", "2D", "3D", "CUBE"}) {
      if (!call.starts_with("tex" + kind)) continue;
      types[source[i + 2].text] = kind == "1D" ? "sampler2D" : "sampler" + kind;
    }
  }
  return rewrite(source, [&](const Tokens& tokens, size_t i, Edits& edits) {
    const Token& name = token_at(tokens, i + 1);
    if (!name.is_word()) return;
    if (tokens[i].is_any({"texture", "Texture", "texture2D"})) edits.replace(i, "Texture2D");
    if (!tokens[i].is_any({"sampler", "Sampler", "sampler1D", "sampler2D", "SamplerState"})) return;
    if (const auto found = types.find(name.text); found != types.end()) {
      edits.replace(i, found->second);
    } else if (tokens[i].spells("sampler")) {
      edits.replace(i, usual);
    }
  });
}

/// Sends calls to the functions in intrinsics.hlsl, unless the user has written their own.
Tokens replace_intrinsics(Tokens source) {
  Tokens result = lex(compiler_files().at("intrinsics.hlsl"), "intrinsics.hlsl", true);
  std::set<std::string> replaced;
  for (size_t i = 0; i < result.size(); ++i) {
    if (token_at(result, i + 1) == "(") replaced.insert(result[i].text);
  }
  for (size_t i = 0; i < source.size(); ++i) {
    if (!source[i].is_word() || token_at(source, i + 1) != "(") continue;
    const std::string ours = "pixref_" + source[i].text;
    if (is_declared_at(source, i)) replaced.erase(ours);
    if (replaced.contains(ours) && !is_member_at(source, i)) source[i].text = ours;
  }
  append(result, source);
  return result;
}

}  // namespace

Tokens correct_calls(const Tokens& source) {
  const Program program = parse_program(source);
  Overloads functions;
  for (const Declaration& one : program.declarations) {
    if (one.kind == Declaration::Kind::function) functions[one.name].push_back(&one);
  }
  ByName<size_t> lengths;
  inlined_length(std::string(kEntryPoint), functions, lengths);
  const Tokens renamed = keep_intrinsics(type_samplers(source), functions);
  return replace_intrinsics(truncate_arguments(renamed, functions));
}

}  // namespace pixref::gpu::dialects::hlsl
