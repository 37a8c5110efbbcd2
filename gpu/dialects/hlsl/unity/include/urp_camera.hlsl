// DeclareDepthTexture.hlsl, DeclareOpaqueTexture.hlsl and DeclareNormalsTexture.hlsl.
#pragma once
#include "pixref/urp.hlsl"

Texture2D _CameraDepthTexture, _CameraOpaqueTexture, _CameraNormalsTexture;
SamplerState sampler_CameraDepthTexture, sampler_CameraOpaqueTexture, sampler_CameraNormalsTexture;
float4 _CameraDepthTexture_TexelSize, _CameraOpaqueTexture_TexelSize;

float SampleSceneDepth(float2 uv) { return _CameraDepthTexture.Sample(sampler_CameraDepthTexture, uv).r; }
float3 SampleSceneColor(float2 uv) { return _CameraOpaqueTexture.Sample(sampler_CameraOpaqueTexture, uv).rgb; }
float3 SampleSceneNormals(float2 uv) { return _CameraNormalsTexture.Sample(sampler_CameraNormalsTexture, uv).xyz; }
float LoadSceneDepth(uint2 texel) { return _CameraDepthTexture.Load(int3(texel, 0)).r; }
float3 LoadSceneColor(uint2 texel) { return _CameraOpaqueTexture.Load(int3(texel, 0)).rgb; }
float3 LoadSceneNormals(uint2 texel) { return _CameraNormalsTexture.Load(int3(texel, 0)).xyz; }
