// The shader libraries of the core and universal render pipelines, less lighting.
#pragma once
#include "pixref/modern.hlsl"

#define real float
#define real2 float2
#define real3 float3
#define real4 float4
#define real2x2 float2x2
#define real3x3 float3x3
#define real4x4 float4x4
#define FLT_EPS 5.960464478e-8
#define HALF_MIN 6.103515625e-5
#define UNITY_RAW_FAR_CLIP_VALUE (1.0 - UNITY_REVERSED_Z)
#define ZERO_INITIALIZE(type, name) name = (type)0;

#define SAMPLER(name) SamplerState name
#define TEXTURE2D_X TEXTURE2D
#define TEXTURE2D_FLOAT TEXTURE2D
#define TEXTURE2D_HALF TEXTURE2D
#define TEXTURE2D_X_FLOAT TEXTURE2D
#define TEXTURE2D_X_HALF TEXTURE2D
#define TEXTURE2D_PARAM(name, state) Texture2D name, SamplerState state
#define TEXTURE2D_ARGS(name, state) name, state
#define TEXTURE2D_X_PARAM TEXTURE2D_PARAM
#define TEXTURE2D_X_ARGS TEXTURE2D_ARGS
#define SAMPLE_TEXTURE2D_X SAMPLE_TEXTURE2D
#define SAMPLE_TEXTURE2D_X_LOD SAMPLE_TEXTURE2D_LOD
#define LOAD_TEXTURE2D_LOD(name, texel, level) name.Load(int3(texel, level))
#define LOAD_TEXTURE2D_X LOAD_TEXTURE2D
#define LOAD_TEXTURE2D_X_LOD LOAD_TEXTURE2D_LOD
#define GATHER_TEXTURE2D_X GATHER_TEXTURE2D

float4 _ScreenSize, _ScaledScreenParams, _TimeParameters, _RTHandleScale;
float4x4 unity_MatrixInvP, unity_MatrixInvVP;
#define UNITY_MATRIX_I_M unity_WorldToObject
#define UNITY_MATRIX_I_P unity_MatrixInvP
#define UNITY_MATRIX_I_VP unity_MatrixInvVP

SamplerState sampler_PointClamp, sampler_LinearClamp, sampler_TrilinearClamp;
SamplerState sampler_PointRepeat, sampler_LinearRepeat, sampler_TrilinearRepeat;

float2 GetFullScreenTriangleTexCoord(uint vertex) { return float2(vertex == 1 ? 2 : 0, vertex == 2 ? 2 : 0); }
float4 GetFullScreenTriangleVertexPosition(uint vertex, float z = UNITY_NEAR_CLIP_VALUE) {
  return float4(GetFullScreenTriangleTexCoord(vertex) * 2 - 1, z, 1);
}

float3 TransformObjectToWorld(float3 position) { return mul(UNITY_MATRIX_M, float4(position, 1)).xyz; }
float3 TransformWorldToObject(float3 position) { return mul(UNITY_MATRIX_I_M, float4(position, 1)).xyz; }
float3 TransformWorldToView(float3 position) { return mul(UNITY_MATRIX_V, float4(position, 1)).xyz; }
float4 TransformWViewToHClip(float3 position) { return mul(UNITY_MATRIX_P, float4(position, 1)); }
float4 TransformWorldToHClip(float3 position) { return mul(UNITY_MATRIX_VP, float4(position, 1)); }
float4 TransformObjectToHClip(float3 position) { return TransformWorldToHClip(TransformObjectToWorld(position)); }
float3 TransformObjectToWorldNormal(float3 normal) { return normalize(mul(normal, (float3x3)UNITY_MATRIX_I_M)); }
float3 GetCameraPositionWS() { return _WorldSpaceCameraPos; }
float4 GetScaledScreenParams() { return _ScaledScreenParams; }
float2 GetNormalizedScreenSpaceUV(float2 pixel) { return pixel / _ScaledScreenParams.xy; }

struct VertexPositionInputs {
  float3 positionWS, positionVS;
  float4 positionCS, positionNDC;
};
VertexPositionInputs GetVertexPositionInputs(float3 position) {
  float3 world = TransformObjectToWorld(position);
  float4 clip = TransformWorldToHClip(world);
  VertexPositionInputs result = {world, TransformWorldToView(world), clip, ComputeScreenPos(clip)};
  return result;
}

float Linear01Depth(float stored, float4 planes) { return 1 / (planes.x * stored + planes.y); }
float LinearEyeDepth(float stored, float4 planes) { return 1 / (planes.z * stored + planes.w); }
float4 ComputeClipSpacePosition(float2 uv, float stored) { return float4(uv * 2 - 1, stored, 1); }
float3 ComputeWorldSpacePosition(float2 uv, float stored, float4x4 from_clip) {
  float4 position = mul(from_clip, ComputeClipSpacePosition(uv, stored));
  return position.xyz / position.w;
}
float3 ComputeViewSpacePosition(float2 uv, float stored, float4x4 from_clip) {
  return ComputeWorldSpacePosition(uv, stored, from_clip) * float3(1, 1, -1);
}

float3 SafeNormalize(float3 way) { return way * rsqrt(max(dot(way, way), FLT_MIN)); }
float DegToRad(float angle) { return radians(angle); }
float RadToDeg(float angle) { return degrees(angle); }
