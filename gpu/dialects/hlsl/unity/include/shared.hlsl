// What all of Unity's libraries have. There is one eye and one instance.
#pragma once

#define CBUFFER_START(name) cbuffer name {
#define CBUFFER_END };
#define UNITY_BRANCH
#define UNITY_FLATTEN
#define UNITY_UNROLL
#define UNITY_LOOP
#define UNITY_FASTOPT
#define UNITY_UNROLLX(turns) [unroll(turns)]
#define UNITY_NEAR_CLIP_VALUE (-1.0)

#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_SETUP_INSTANCE_ID(input)
#define UNITY_TRANSFER_INSTANCE_ID(input, output)
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
#define UNITY_TRANSFER_VERTEX_OUTPUT_STEREO(input, output)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input)
#define UNITY_INSTANCING_BUFFER_START(name)
#define UNITY_INSTANCING_BUFFER_END(name)
#define UNITY_DEFINE_INSTANCED_PROP(type, name) type name;
#define UNITY_ACCESS_INSTANCED_PROP(buffer, name) name
#define TRANSFORM_TEX(uv, name) ((uv).xy * name##_ST.xy + name##_ST.zw)

float4 _Time, _SinTime, _CosTime, unity_DeltaTime;
float4 _ScreenParams, _ProjectionParams, _ZBufferParams, unity_OrthoParams;
float3 _WorldSpaceCameraPos;
int unity_StereoEyeIndex;
float4x4 unity_ObjectToWorld, unity_WorldToObject, unity_MatrixV, unity_MatrixInvV, unity_MatrixVP;
float4x4 glstate_matrix_projection, unity_CameraProjection, unity_CameraInvProjection;
float4x4 unity_WorldToCamera, unity_CameraToWorld;

#define UNITY_MATRIX_M unity_ObjectToWorld
#define UNITY_MATRIX_V unity_MatrixV
#define UNITY_MATRIX_I_V unity_MatrixInvV
#define UNITY_MATRIX_P glstate_matrix_projection
#define UNITY_MATRIX_VP unity_MatrixVP
#define UNITY_MATRIX_MV mul(unity_MatrixV, unity_ObjectToWorld)
#define UNITY_MATRIX_MVP mul(unity_MatrixVP, unity_ObjectToWorld)
#define UNITY_MATRIX_T_MV transpose(UNITY_MATRIX_MV)
#define UNITY_MATRIX_IT_MV transpose(mul(unity_WorldToObject, unity_MatrixInvV))

float Linear01Depth(float stored) { return 1 / (_ZBufferParams.x * stored + _ZBufferParams.y); }
float LinearEyeDepth(float stored) { return 1 / (_ZBufferParams.z * stored + _ZBufferParams.w); }

float2 UnityStereoTransformScreenSpaceTex(float2 uv) { return uv; }
float4 UnityStereoTransformScreenSpaceTex(float4 uv) { return uv; }
float2 TransformStereoScreenSpaceTex(float2 uv, float w) { return uv; }
float2 UnityStereoClamp(float2 uv) { return uv; }
float2 UnityStereoScreenSpaceUVAdjust(float2 uv, float4 st) { return uv * st.xy + st.zw; }
float4 UnityStereoScreenSpaceUVAdjust(float4 uv, float4 st) { return uv * st.xyxy + st.zwzw; }

float4 ComputeScreenPos(float4 clip) { return float4((clip.xy + clip.w) / 2, clip.zw); }

float3 pixref_decode_srgb(float3 c) { return c <= 0.04045 ? c / 12.92 : pow(abs(c + 0.055) / 1.055, 2.4); }
float3 pixref_encode_srgb(float3 c) { return c <= 0.0031308 ? c * 12.92 : 1.055 * pow(abs(c), 1 / 2.4) - 0.055; }

// The inverse of the stereographic projection in which the camera's view normals are stored.
float3 DecodeViewNormalStereo(float4 stored) {
  float2 plane = (stored.xy * 2 - 1) * 1.7777;
  float scale = 2 / (dot(plane, plane) + 1);
  return float3(plane * scale, scale - 1);
}
