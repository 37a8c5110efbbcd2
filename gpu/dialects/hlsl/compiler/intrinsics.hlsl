// Goes before every shader. A call to NAME is sent to pixref_NAME, if that is here.

static int pixref_one = 1;

// glslang multiplies by the exponent.
float4 pixref_lit(float n_dot_l, float n_dot_h, float exponent) {
  return float4(1, max(n_dot_l, 0), n_dot_l < 0 || n_dot_h < 0 ? 0 : pow(n_dot_h, exponent), 1);
}

// glslang cuts the exponent to a whole number.
float pixref_ldexp(float x, float exponent) { return x * exp2(exponent); }
float2 pixref_ldexp(float2 x, float2 exponent) { return x * exp2(exponent); }
float3 pixref_ldexp(float3 x, float3 exponent) { return x * exp2(exponent); }
float4 pixref_ldexp(float4 x, float4 exponent) { return x * exp2(exponent); }

// glslang returns a float, which divides differently.
int pixref_sign(float x) { return int(sign(x)); }
int2 pixref_sign(float2 x) { return int2(sign(x)); }
int3 pixref_sign(float3 x) { return int3(sign(x)); }
int4 pixref_sign(float4 x) { return int4(sign(x)); }

// glslang lacks the scalar form.
float pixref_normalize(float x) { return x / abs(x); }
float2 pixref_normalize(float2 x) { return normalize(x); }
float3 pixref_normalize(float3 x) { return normalize(x); }
float4 pixref_normalize(float4 x) { return normalize(x); }

// XNA has no one-dimensional textures: it reads a picture one texel high.
float4 pixref_tex1D(sampler2D picture, float x) { return tex2D(picture, float2(x, x)); }
