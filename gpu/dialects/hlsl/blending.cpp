#include "gpu/dialects/hlsl/blending.h"

#include <algorithm>

#include "core/text.h"

namespace pixref::gpu::dialects::hlsl {
namespace {

template <class T>
struct Spellings {
  T value;
  std::string_view names;
};

template <class T, size_t N>
T look_up(const Spellings<T> (&table)[N], const Token& token, std::string_view what) {
  for (const auto& [value, names] : table) {
    if (std::ranges::count(split(names, ' '), lowercase(token.text)) > 0) return value;
  }
  throw refusal(token.place, "the blend {} '{}' is not supported", what, token.text);
}

}  // namespace

BlendFactor blend_factor(const Token& token) {
  using enum BlendFactor;
  static constexpr Spellings<BlendFactor> kFactors[] = {
      {zero, "0 zero"},
      {one, "1 one"},
      {destination_color, "2 dstcolor destcolor"},
      {source_color, "3 srccolor"},
      {one_minus_destination_color, "4 oneminusdstcolor invdestcolor"},
      {source_alpha, "5 srcalpha"},
      {one_minus_source_color, "6 oneminussrccolor invsrccolor"},
      {destination_alpha, "7 dstalpha destalpha"},
      {one_minus_destination_alpha, "8 oneminusdstalpha invdestalpha"},
      {source_alpha_saturate, "9 srcalphasaturate srcalphasat"},
      {one_minus_source_alpha, "10 oneminussrcalpha invsrcalpha"}};
  return look_up(kFactors, token, "factor");
}

BlendOperation blend_operation(const Token& token) {
  using enum BlendOperation;
  static constexpr Spellings<BlendOperation> kOperations[] = {
      {add, "0 add"},
      {subtract, "1 sub subtract"},
      {reverse_subtract, "2 revsub revsubtract"},
      {min, "3 min"},
      {max, "4 max"}};
  return look_up(kOperations, token, "operation");
}

}  // namespace pixref::gpu::dialects::hlsl
