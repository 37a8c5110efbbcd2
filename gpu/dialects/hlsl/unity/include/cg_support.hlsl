// What a CGPROGRAM has with no #include: HLSLSupport.cginc and UnityShaderVariables.cginc.
#pragma once
#include "pixref/shared.hlsl"

#ifndef UNITY_COLORSPACE_LINEAR
#define UNITY_COLORSPACE_GAMMA 1
#endif

#define fixed float
#define fixed2 float2
#define fixed3 float3
#define fixed4 float4
#define fixed2x2 float2x2
#define fixed3x3 float3x3
#define fixed4x4 float4x4
#define sampler2D_float sampler2D
#define sampler2D_half sampler2D
#define samplerCUBE_float samplerCUBE
#define samplerCUBE_half samplerCUBE
#define UNITY_VPOS_TYPE float4
#define UNITY_POSITION(name) float4 name : SV_POSITION
#define UNITY_INITIALIZE_OUTPUT(type, name) name = (type)0;
#define UNITY_PROJ_COORD(uv) uv

#define SAMPLE_DEPTH_TEXTURE(name, uv) (tex2D(name, uv).r)
#define SAMPLE_DEPTH_TEXTURE_PROJ(name, uv) (tex2Dproj(name, uv).r)
#define SAMPLE_DEPTH_TEXTURE_LOD(name, uv) (tex2Dlod(name, uv).r)
#define SAMPLE_RAW_DEPTH_TEXTURE(name, uv) tex2D(name, uv)
#define UNITY_SAMPLE_DEPTH(texel) (texel).r
#define UNITY_SAMPLE_1CHANNEL(name, uv) tex2D(name, uv).a
#define UNITY_DECLARE_DEPTH_TEXTURE(name) sampler2D name
#define UNITY_DECLARE_SCREENSPACE_TEXTURE(name) sampler2D name;
#define UNITY_SAMPLE_SCREENSPACE_TEXTURE(name, uv) tex2D(name, uv)
#define UNITY_DECLARE_TEX2D(name) Texture2D name; SamplerState sampler##name
#define UNITY_DECLARE_TEX2D_NOSAMPLER(name) Texture2D name
#define UNITY_SAMPLE_TEX2D(name, uv) name.Sample(sampler##name, uv)
#define UNITY_SAMPLE_TEX2D_LOD(name, uv, level) name.SampleLevel(sampler##name, uv, level)
#define UNITY_SAMPLE_TEX2D_SAMPLER(name, other, uv) name.Sample(sampler##other, uv)

// Names from before Unity 5.4, which its editor upgrades.
#define _Object2World unity_ObjectToWorld
#define _World2Object unity_WorldToObject
#define UNITY_MATRIX_TEXTURE0 float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)
#define UNITY_MATRIX_TEXTURE1 UNITY_MATRIX_TEXTURE0
#define UNITY_MATRIX_TEXTURE2 UNITY_MATRIX_TEXTURE0
#define UNITY_MATRIX_TEXTURE3 UNITY_MATRIX_TEXTURE0

float4 _WorldSpaceLightPos0, unity_FogColor, unity_FogParams, unity_AmbientSky;
#define UNITY_LIGHTMODEL_AMBIENT unity_AmbientSky

float4 UnityObjectToClipPos(float3 position) {
  return mul(unity_MatrixVP, mul(unity_ObjectToWorld, float4(position, 1)));
}
