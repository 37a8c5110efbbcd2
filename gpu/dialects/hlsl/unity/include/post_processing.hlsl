// The post-processing stack, version 2: StdLib.hlsl, and the plainer parts of Colors.hlsl and
// Sampling.hlsl.
#pragma once
#include "pixref/modern.hlsl"

#define EPSILON 1.0e-4
#define FLT_EPSILON 1.192092896e-07
#define SAMPLER2D(name) SamplerState name
#define TEXTURE2D_SAMPLER2D(name, state) Texture2D name; SamplerState state
#define TEXTURE3D_SAMPLER3D(name, state) Texture3D name; SamplerState state
// The render pipelines use these two names the other way round.
#define TEXTURE2D_ARGS(name, state) Texture2D name, SamplerState state
#define TEXTURE2D_PARAM(name, state) name, state

float _RenderViewportScaleFactor;

struct AttributesDefault {
  float3 vertex : POSITION;
};
struct VaryingsDefault {
  float4 vertex : SV_POSITION;
  float2 texcoord : TEXCOORD0;
  float2 texcoordStereo : TEXCOORD1;
};

float2 TransformTriangleVertexToUV(float2 position) { return (position + 1) / 2; }

VaryingsDefault VertDefault(AttributesDefault corner) {
  float2 uv = TransformTriangleVertexToUV(corner.vertex.xy);
  VaryingsDefault result = {float4(corner.vertex.xy, 0, 1), uv, uv};
  return result;
}

float3 SafeHDR(float3 color) { return min(color, HALF_MAX); }
float4 SafeHDR(float4 color) { return min(color, HALF_MAX); }
float3 SafeNormalize(float3 way) { return way * rsqrt(max(dot(way, way), EPSILON)); }

// The mean of four samples at the corners of a square.
float4 pixref_corners(Texture2D picture, SamplerState state, float2 uv, float2 reach) {
  float2 other = float2(reach.x, -reach.y);
  return (picture.Sample(state, uv - reach) + picture.Sample(state, uv + reach) +
          picture.Sample(state, uv - other) + picture.Sample(state, uv + other)) / 4;
}

// Nine samples, weighted 1 2 1 along each axis.
float4 pixref_tent(Texture2D picture, SamplerState state, float2 uv, float2 reach) {
  float4 sum = 0;
  for (int y = -1; y <= 1; ++y) {
    for (int x = -1; x <= 1; ++x) {
      sum += (2 - abs(x)) * (2 - abs(y)) * picture.Sample(state, uv + float2(x, y) * reach);
    }
  }
  return sum / 16;
}

float4 DownsampleBox4Tap(Texture2D picture, SamplerState state, float2 uv, float2 texel) {
  return pixref_corners(picture, state, uv, texel);
}
float4 DownsampleBox13Tap(Texture2D picture, SamplerState state, float2 uv, float2 texel) {
  return (pixref_corners(picture, state, uv, texel / 2) + pixref_tent(picture, state, uv, texel)) / 2;
}
float4 UpsampleBox(Texture2D picture, SamplerState state, float2 uv, float2 texel, float4 scale) {
  return pixref_corners(picture, state, uv, texel * scale.xy / 2);
}
float4 UpsampleTent(Texture2D picture, SamplerState state, float2 uv, float2 texel, float4 scale) {
  return pixref_tent(picture, state, uv, texel * scale.xy);
}
