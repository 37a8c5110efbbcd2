// A stand-in for the parts of this chunk that image effects use.
#define PI 3.141592653589793
#define PI2 6.283185307179586
#define PI_HALF 1.5707963267948966
#define RECIPROCAL_PI 0.3183098861837907
#define RECIPROCAL_PI2 0.15915494309189535
#define EPSILON 1e-6
#ifndef saturate
#define saturate(a) clamp(a, 0.0, 1.0)
#endif
#define whiteComplement(a) (1.0 - saturate(a))

float pow2(const in float x) { return x * x; }
vec3 pow2(const in vec3 x) { return x * x; }
float pow3(const in float x) { return x * pow2(x); }
float pow4(const in float x) { return pow2(pow2(x)); }
float max3(const in vec3 v) { return max(v.x, max(v.y, v.z)); }
float average(const in vec3 v) { return (v.x + v.y + v.z) / 3.0; }
float linearToRelativeLuminance(const in vec3 rgb) { return dot(rgb, vec3(0.2126, 0.7152, 0.0722)); }

highp float rand(const in vec2 uv) {
  highp float angle = mod(dot(uv, vec2(12.9898, 78.233)), PI);
  return fract(43758.5453 * sin(angle));
}
