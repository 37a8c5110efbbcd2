// What the post-processing stack and the render pipelines both have.
#pragma once
#include "pixref/shared.hlsl"

#define PI 3.14159265358979
#define TWO_PI (2 * PI)
#define FOUR_PI (4 * PI)
#define HALF_PI (PI / 2)
#define INV_PI (1 / PI)
#define INV_TWO_PI (1 / TWO_PI)
#define HALF_MAX 65504.0
#define FLT_MIN 1.175494351e-38
#define FLT_MAX 3.402823466e+38

#define TEXTURE2D(name) Texture2D name
#define TEXTURE3D(name) Texture3D name
#define TEXTURECUBE(name) TextureCube name
#define SAMPLE_TEXTURE2D(name, state, uv) name.Sample(state, uv)
#define SAMPLE_TEXTURE2D_LOD(name, state, uv, level) name.SampleLevel(state, uv, level)
#define SAMPLE_TEXTURE2D_BIAS(name, state, uv, bias) name.SampleBias(state, uv, bias)
#define SAMPLE_TEXTURE2D_GRAD(name, state, uv, dx, dy) name.SampleGrad(state, uv, dx, dy)
#define SAMPLE_TEXTURE3D(name, state, uvw) name.Sample(state, uvw)
#define SAMPLE_DEPTH_TEXTURE(name, state, uv) name.Sample(state, uv).r
#define SAMPLE_DEPTH_TEXTURE_LOD(name, state, uv, level) name.SampleLevel(state, uv, level).r
#define LOAD_TEXTURE2D(name, texel) name.Load(int3(texel, 0))
#define GATHER_TEXTURE2D(name, state, uv) name.Gather(state, uv)
#define GATHER_RED_TEXTURE2D(name, state, uv) name.GatherRed(state, uv)
#define GATHER_GREEN_TEXTURE2D(name, state, uv) name.GatherGreen(state, uv)
#define GATHER_BLUE_TEXTURE2D(name, state, uv) name.GatherBlue(state, uv)

#define PIXREF_ANY_SIZE(T) \
  T Min3(T a, T b, T c) { return min(a, min(b, c)); } \
  T Max3(T a, T b, T c) { return max(a, max(b, c)); } \
  T Sq(T x) { return x * x; } \
  T PositivePow(T x, T y) { return pow(max(abs(x), 1.192092896e-07), y); }
PIXREF_ANY_SIZE(float)
PIXREF_ANY_SIZE(float2)
PIXREF_ANY_SIZE(float3)
PIXREF_ANY_SIZE(float4)

#define PIXREF_CURVE(name, of_c) \
  float3 name(float3 c) { return of_c; } \
  float4 name(float4 c) { return float4(name(c.rgb), c.a); } \
  float name(float c) { return name(c.xxx).x; }
PIXREF_CURVE(SRGBToLinear, pixref_decode_srgb(c))
PIXREF_CURVE(LinearToSRGB, pixref_encode_srgb(c))
PIXREF_CURVE(Gamma22ToLinear, pow(abs(c), 2.2))
PIXREF_CURVE(LinearToGamma22, pow(abs(c), 1 / 2.2))

float Luminance(float3 color) { return dot(color, float3(0.2126729, 0.7151522, 0.072175)); }

float3 RgbToHsv(float3 c) {
  float high = Max3(c.r, c.g, c.b);
  float chroma = high - Min3(c.r, c.g, c.b);
  float3 sixths = float3(0, 2, 4) + (c.gbr - c.brg) / (chroma + 1e-4 / 6);
  float hue = c.r == high ? sixths.r : c.g == high ? sixths.g : sixths.b;
  return float3(frac(hue / 6), chroma / (high + 1e-4), high);
}
float3 HsvToRgb(float3 hsv) {
  float3 pure = saturate(abs(frac(hsv.x + float3(3, 2, 1) / 3) * 6 - 3) - 1);
  return hsv.z * lerp(1, pure, hsv.y);
}
