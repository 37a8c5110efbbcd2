// What HLSL defines and GLSL leaves undefined. GLSL 330 cannot continue a macro on another line.

// The edges may fall as well as rise.
#define PIXREF_RAMP(from, to, x) clamp((x - from) / (to - from), 0.0, 1.0)
#define PIXREF_SMOOTHSTEP(T) T pixref_smoothstep(T a, T b, T x) { T t = PIXREF_RAMP(a, b, x); return t * t * (3.0 - 2.0 * t); }

// Direct3D's compiler multiplies out a constant whole power, so the base may be negative.
#define PIXREF_POWER(T) T pixref_power(T x, int n) { T p = T(1.0); for (int i = 0; i < abs(n); ++i) p *= x; return n < 0 ? 1.0 / p : p; }

// Direct3D 9 drops the sign of any other base.
#define PIXREF_LEGACY_POW(T) T pixref_legacy_pow(T x, T y) { return pow(abs(x), y); }

// A negative number becomes 0.
#define PIXREF_UNSIGNED(T, U) U pixref_unsigned(T x) { return U(max(x, 0.0)); }

#define PIXREF_ALL(T, U) PIXREF_SMOOTHSTEP(T) PIXREF_POWER(T) PIXREF_LEGACY_POW(T) PIXREF_UNSIGNED(T, U)
PIXREF_ALL(float, uint)
PIXREF_ALL(vec2, uvec2)
PIXREF_ALL(vec3, uvec3)
PIXREF_ALL(vec4, uvec4)

// A texel outside the picture is 0. These take the arguments of texelFetch and texelFetchOffset.
bool pixref_inside(sampler2D picture, ivec2 at, int level) {
  return all(lessThan(uvec2(at), uvec2(max(textureSize(picture, 0) >> level, 1))));
}
bool pixref_inside(sampler2D picture, ivec2 at, int level, ivec2 offset) {
  return pixref_inside(picture, at + offset, level);
}
