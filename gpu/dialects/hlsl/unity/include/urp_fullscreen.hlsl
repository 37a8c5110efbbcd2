// The universal pipeline's Fullscreen.hlsl and PostProcessing/Common.hlsl. Their varying was `uv`
// until version 14, which took Blit.hlsl's `texcoord`; this has both.
#pragma once
#include "pixref/urp.hlsl"

Texture2D _BlitTexture;

struct Attributes {
  float4 positionOS : POSITION;
  float2 uv : TEXCOORD0;
};
struct Varyings {
  float4 positionCS : SV_POSITION;
  float2 uv : TEXCOORD0;
  float2 texcoord : TEXCOORD1;
};

Varyings FullscreenVert(Attributes corner) {
  Varyings result = {TransformObjectToHClip(corner.positionOS.xyz), corner.uv, corner.uv};
  return result;
}
Varyings Vert(Attributes corner) { return FullscreenVert(corner); }

float GetLuminance(float3 color) { return Luminance(color); }
