// UnityCG.cginc, less lighting. There is no fog.
#pragma once
#include "pixref/cg_support.hlsl"

#define UNITY_PI 3.14159265359
#define UNITY_TWO_PI (2 * UNITY_PI)
#define UNITY_FOUR_PI (4 * UNITY_PI)
#define UNITY_HALF_PI (UNITY_PI / 2)
#define UNITY_INV_PI (1 / UNITY_PI)
#define UNITY_INV_TWO_PI (1 / UNITY_TWO_PI)

#define UNITY_FOG_COORDS(index)
#define UNITY_TRANSFER_FOG(output, position)
#define UNITY_APPLY_FOG(coordinate, color)
#define UNITY_APPLY_FOG_COLOR(coordinate, color, fog)
#define UNITY_OPAQUE_ALPHA(alpha) alpha = 1.0
#define DECODE_EYEDEPTH(stored) LinearEyeDepth(stored)
#define COMPUTE_EYEDEPTH(depth) depth = -UnityObjectToViewPos(v.vertex).z
#define COMPUTE_DEPTH_01 (-UnityObjectToViewPos(v.vertex).z * _ProjectionParams.w)
#define TRANSFORM_UV(index) v.texcoord.xy

#ifdef UNITY_COLORSPACE_GAMMA
#define unity_ColorSpaceLuminance float4(0.22, 0.707, 0.071, 0)
#define unity_ColorSpaceGrey float4(0.5, 0.5, 0.5, 0.5)
#define unity_ColorSpaceDouble float4(2, 2, 2, 2)
bool IsGammaSpace() { return true; }
#else
#define unity_ColorSpaceLuminance float4(0.0396819152, 0.458021790, 0.00609653955, 1)
#define unity_ColorSpaceGrey float4(0.214041144, 0.214041144, 0.214041144, 0.5)
#define unity_ColorSpaceDouble float4(4.5947938, 4.5947938, 4.5947938, 2)
bool IsGammaSpace() { return false; }
#endif

// There are no lights. A check of positions needs none, and a picture needs these from the user.
float4 _LightColor0;
float3 unity_VertexLight;
float3 ShadeVertexLights(float4 position, float3 normal) { return unity_VertexLight; }
float3 ShadeVertexLightsFull(float4 position, float3 normal, int lights, bool spots) { return unity_VertexLight; }

struct appdata_img {
  float4 vertex : POSITION;
  float2 texcoord : TEXCOORD0;
};
struct appdata_base {
  float4 vertex : POSITION;
  float3 normal : NORMAL;
  float4 texcoord : TEXCOORD0;
};
struct appdata_tan {
  float4 vertex : POSITION;
  float4 tangent : TANGENT;
  float3 normal : NORMAL;
  float4 texcoord : TEXCOORD0;
};
struct appdata_full {
  float4 vertex : POSITION;
  float4 tangent : TANGENT;
  float3 normal : NORMAL;
  float4 texcoord : TEXCOORD0, texcoord1 : TEXCOORD1, texcoord2 : TEXCOORD2, texcoord3 : TEXCOORD3;
  float4 color : COLOR;
};
struct v2f_img {
  float4 pos : SV_POSITION;
  float2 uv : TEXCOORD0;
};

v2f_img vert_img(appdata_img corner) {
  v2f_img result = {UnityObjectToClipPos(corner.vertex), corner.texcoord};
  return result;
}

float2 MultiplyUV(float4x4 transform, float2 uv) { return mul(transform, float4(uv, 0, 0)).xy; }
float4 ComputeGrabScreenPos(float4 clip) { return ComputeScreenPos(clip); }
float4 ComputeNonStereoScreenPos(float4 clip) { return ComputeScreenPos(clip); }
float4 UnityWorldToClipPos(float3 position) { return mul(unity_MatrixVP, float4(position, 1)); }
float4 UnityViewToClipPos(float3 position) { return mul(UNITY_MATRIX_P, float4(position, 1)); }
float3 UnityWorldToViewPos(float3 position) { return mul(unity_MatrixV, float4(position, 1)).xyz; }
float3 UnityObjectToViewPos(float3 position) { return mul(UNITY_MATRIX_MV, float4(position, 1)).xyz; }
float3 UnityObjectToWorldDir(float3 way) { return normalize(mul((float3x3)unity_ObjectToWorld, way)); }
float3 UnityWorldToObjectDir(float3 way) { return normalize(mul((float3x3)unity_WorldToObject, way)); }
float3 UnityObjectToWorldNormal(float3 normal) { return normalize(mul(normal, (float3x3)unity_WorldToObject)); }
float3 UnityWorldSpaceViewDir(float3 position) { return _WorldSpaceCameraPos - position; }
float3 WorldSpaceViewDir(float4 position) { return _WorldSpaceCameraPos - mul(unity_ObjectToWorld, position).xyz; }
float3 ObjSpaceViewDir(float4 position) {
  return mul(unity_WorldToObject, float4(_WorldSpaceCameraPos, 1)).xyz - position.xyz;
}

// To the nearest pixel corner.
float4 UnityPixelSnap(float4 clip) {
  float2 half_size = _ScreenParams.xy / 2;
  return float4(round(clip.xy / clip.w * half_size) / half_size * clip.w, clip.zw);
}

float Luminance(float3 color) { return dot(color, unity_ColorSpaceLuminance.rgb); }
float LinearRgbToLuminance(float3 color) { return dot(color, float3(0.2126729, 0.7151522, 0.072175)); }

// The first two are Unity's approximations of the sRGB curve.
float3 GammaToLinearSpace(float3 c) { return 0.305306011 * c * c * c + 0.682171111 * c * c + 0.012522878 * c; }
float3 LinearToGammaSpace(float3 c) { return max(1.055 * pow(max(c, 0), 1 / 2.4) - 0.055, 0); }
float GammaToLinearSpaceExact(float c) { return c < 1 ? pixref_decode_srgb(c).r : pow(c, 2.2); }
float LinearToGammaSpaceExact(float c) { return c < 1 ? pixref_encode_srgb(max(c, 0)).r : pow(c, 1 / 2.2); }
float3 DecodeHDR(float4 texel, float4 instructions) { return texel.rgb * instructions.x; }
float3 UnpackNormal(float4 texel) { return texel.xyz * 2 - 1; }

// A number below 1 as digits in base 255.
float DecodeFloatRG(float2 digits) { return digits.x + digits.y / 255; }
float DecodeFloatRGBA(float4 digits) { return DecodeFloatRG(digits.xy) + DecodeFloatRG(digits.zw) / 65025; }
float2 EncodeFloatRG(float number) {
  float low = frac(number * 255);
  return float2(frac(number) - low / 255, low);
}
float4 EncodeFloatRGBA(float number) {
  float4 digits = frac(number * float4(1, 255, 65025, 16581375));
  return digits - digits.yzww / 255;
}
void DecodeDepthNormal(float4 stored, out float depth, out float3 normal) {
  depth = DecodeFloatRG(stored.zw);
  normal = DecodeViewNormalStereo(stored);
}
