// Blit.hlsl: the vertex stage and texture of a full-screen pass.
#pragma once
#include "pixref/urp.hlsl"

Texture2D _BlitTexture;
float4 _BlitTexture_TexelSize, _BlitScaleBias, _BlitScaleBiasRt;
float2 _BlitTextureSize;
float _BlitMipLevel;

struct Attributes {
  uint vertexID : SV_VertexID;
};
struct Varyings {
  float4 positionCS : SV_POSITION;
  float2 texcoord : TEXCOORD0;
};

Varyings Vert(Attributes corner) {
  float2 uv = GetFullScreenTriangleTexCoord(corner.vertexID);
  Varyings result = {GetFullScreenTriangleVertexPosition(corner.vertexID),
                     uv * _BlitScaleBias.xy + _BlitScaleBias.zw};
  return result;
}

float4 FragBlit(Varyings pixel, SamplerState state) { return _BlitTexture.SampleLevel(state, pixel.texcoord, 0); }
float4 FragNearest(Varyings pixel) : SV_Target { return FragBlit(pixel, sampler_PointClamp); }
float4 FragBilinear(Varyings pixel) : SV_Target { return FragBlit(pixel, sampler_LinearClamp); }
