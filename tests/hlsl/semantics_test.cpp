// HLSL that glslang, SPIRV-Cross or GLSL would give another meaning. Each expected value is worked
// out from Direct3D's rules.

#include "tests/hlsl/project.h"

namespace pixref::hlsl_tests {
namespace {

struct Case {
  std::string body;
  Rgba expected;
  std::string globals;
};

/// The body starts on line 3. It has `v`, which no compiler can know: (-5.5, 2, 0.5, 7).
Project with_body(const std::string& body, const std::string& globals = "") {
  return {"a.hlsl", "float4 v = float4(-5.5, 2, 0.5, 7); " + globals +
                        "\nfloat4 main(float2 uv : TEXCOORD0) : SV_Target {\n" + body + "\n}"};
}

void run(const std::vector<Case>& cases) {
  for (const Case& one : cases) {
    SCOPED_TRACE(one.body);
    EXPECT_NO_THROW(expect_near(with_body(one.body, one.globals).draw().at(1, 1), one.expected));
  }
}

TEST(Semantics, RemaindersHaveTheSignOfTheDividend) {
  run({{"return float4(v.x % v.y, fmod(v.x, v.y), v.w % -v.y, (int)v.x % 3);", {-1.5, -1.5, 1, -2}},
       {"return float4(-5.5 % 2.0, fmod(-5.5, 2), -7 % 3, 3 * 2.5 % 2);", {-1.5, -1.5, -1, 1.5}},
       {"float4 r = v; r %= 2; return r;", {-1.5, 0, 0.5, 1}}});
}

TEST(Semantics, CompoundAssignmentsConvertTheResultAndNotTheOperand) {
  run({{"int4 i = 4; i.x *= 0.5; i[1] *= v.z; i.z /= 1.5; i.w -= 0.5; return i;", {2, 2, 2, 3}},
       {"float4 c = 2; v.y > 1 ? c.x *= 1 + 2 : c.x; if (v.y > 1) c.y -= v.y > 3 ? 5 : 1; "
        "c.z += c.w *= 2; return c;",
        {6, 1, 6, 4}},
       {"float a[2] = {1, 2}; int i = 0; a[i++] += 4; return float4(a[0], a[1], i, 0);",
        {5, 2, 1, 0}}});
  with_body("int a[2] = {4, 4}; int i = 0;\na[i++] *= 0.5; return a[0];")
      .expect<CannotJudge>("a.hlsl:4: ");
}

TEST(Semantics, NumbersConvertAsInDirect3D) {
  run({{"return float4(round(2.5), round(-0.5), round(v.y + v.z), round(3.5));", {2, 0, 2, 4}},
       {"return float4(1 / 2, (int)v.x / 2, (int)v.x, (uint)v.x);", {0, -2, -5, 0}},
       {"uint all = 4294967295; return float4(all / 0xFFFFFFFF, v.y * 0x80000000 > 0, 1f, 0.5h);",
        {1, 1, 1, 0.5}},
       {"half h = 2049.25; min16float m = v.z + 4096; return float4(h - 2049, m - 4096, 1.f, "
        "0.xx.y);",
        {0.25, 0.5, 1, 0}},
       {"float one = v; float2 two = v.yzw * v.xy; return float4(one, two, dot(v.yz, v));",
        {-5.5, -11, 1, -10}},
       {"return float4(0x1300000005U, 1.#INF > v.w, 1e10 == 10000000000, 010);", {5, 1, 1, 8}},
       {"unsigned int u = 3; return float4(sign(v.x) / 2, sign(v.xy), u / 2);", {0, -1, 1, 1}}});
}

TEST(Semantics, IntrinsicsHaveDirect3DsMeaning) {
  run({{"return float4(smoothstep(1, 0, v.z / 2), pow(v.x, 2), pow(-v.y, 3), pow(-v.y, -1));",
        {0.84375, 30.25, -8, -0.5}},
       {"return lit(v.z, v.z, v.y);", {1, 0.5, 0.25, 1}},
       {"return float4(ldexp(v.y, v.z), normalize(v.x), any(v.x), all(v.y - 2));",
        {2.828427, -1, 1, 0}},
       {"float nan = sqrt(v.x); return float4(saturate(nan), max(nan, 3), min(4, nan), 0);",
        {0, 3, 4, 0}},
       {"return lit(v.y);", {4, 4, 4, 4}, "float lit(float x) { return x * 2; }"},
       {"return t.Load(int3(v.x, 0, 0)) + t.Load(int3(v.y, 1, 0), int2(1, 0)) + t[uint2(v.w, 0)];",
        {0.375, 0.125, 0.25, 0.5},
        "Texture2D t;"}});
}

TEST(Semantics, GatherRunsOnOpenGl4AndIsRefusedBelowIt) {
  const Project project =
      with_body("return t.GatherRed(s, float2(0.4, 0.5));", "Texture2D t; SamplerState s;");
  if (device().info().gl_version < 400) return project.expect<CannotJudge>("textureGather");
  expect_near(project.draw().at(0, 0), {0.125, 0.25, 0.25, 0.125});
}

TEST(Semantics, CallsReachTheFunctionThatDirect3DChooses) {
  run({{"return float4(twice(v), twice(v.yz), f(v, 1), f(v.y));",
        {-11, 4, -4.5, 5},
        "float twice(float x) { return 2 * x; } float f(float a, int b = 3) { return a + b; }"},
       {"return float4(min(v.y, 1), min(v.y, v.w, 9), min(v.yw, 3));",
        {1, 2, 2, 3},
        "float min(float a, float b, float c) { return min(a, min(b, c)); }"},
       {"return float4(fmod(v.xyz, 2), fmod(v.xy, v.zw).x);",
        {-1.5, 0, 0.5, 8},
        "float2 fmod(float2 a, float2 b) { return 8; }"}});
}

TEST(Semantics, PowDropsTheSignInDirect3D9) {
  const Project legacy{"a.hlsl", "float x = -4; float4 main() : COLOR { return pow(x, 0.5); }"};
  expect_near(legacy.draw().at(0, 0), {2, 2, 2, 2});
}

TEST(Semantics, MatricesAreRowByRow) {
  const std::string m = "float2x2 m = {1, 2, 3, 4}; static const float2x2 k = {1, 2, 3, 4};";
  run({{"return float4(mul(m, float2(1, 0)), mul(float2(1, 0), m));", {1, 3, 1, 2}, m},
       {"return float4(m[0][1], m._21, m._m00_m11);", {2, 3, 1, 4}, m},
       {"return float4(m * m);", {1, 4, 9, 16}, m},
       {"return float4(k * k);", {1, 4, 9, 16}, m},
       {"return float4(float2x2(1, 2, 3, 4) * (float2x2(1, 2, 3, 4)));", {1, 4, 9, 16}},
       {"float2x2 p = m; p *= k; return float4(p);", {1, 4, 9, 16}, m},
       {"return float4(lerp(m, -k, v.z / 2));", {0.5, 1, 1.5, 2}, m},
       {"return float4(saturate(abs(m - 2.5)));", {1, 0.5, 0.5, 1}, m},
       {"return float4(mul(m, k));", {7, 10, 15, 22}, m},
       {"return float4(mul(w, float3(1, 0, 1)), w[1].yz);",
        {4, 10, 5, 6},
        "row_major float2x3 w = {1, 2, 3, 4, 5, 6};"}});
  expect_near(with_body("return float4(m[0], m[1]);", "float2x2 m;").draw({"m=1,2,3,4"}).at(0, 0),
              {1, 2, 3, 4});
  with_body("return (m * v.xy).x;", m).expect<CannotJudge>("a.hlsl:3: * between");
  with_body("float2x2 m = 0; m._11_22 = v.xy; return m[0].x;").expect<CannotJudge>("a.hlsl:3: ");
}

TEST(Semantics, GlobalsKeepTheirInitialisers) {
  run({{"return float4(a, b.z, c[1]);",
        {0.125, 3, 3, 4},
        "float a = 1.0 / 8; float3 b = 3; float2 c[] = {1, 2, 3, 4};"},
       {"float w[n]; w[2] = 1; return float4(twice, on, w[2], i);",
        {4, 1, 1, -3},
        "static float twice = v.y * 2; const int n = 3; bool on = true; int i = -3;"},
       {"return float4(p[0], p[1]);", {1, 2, 3, 4}, "static const float2 p[2] = {1, 2, 3, 4};"},
       {"v.x = 1; return v;", {1, 2, 0.5, 7}},
       {"return float4(texture_, in_, a__b, gl_x);",
        {1, 2, 3, 4},
        "cbuffer B : register(b0) { float texture_ = 1, in_ = 2, a__b = 3, gl_x = 4; }"}});
}

TEST(Semantics, LoopsFollowDirect3DsCompiler) {
  run({{"float s = 0; for (int i = 0; i < 3; ++i) s += i; for (i = i; i < 5; ++i) s += 10; return "
        "float4(s, i, 0, 0);",
        {23, 5, 0, 0}},
       {"float x = 9; for (int x = 0; x < 2; x++) {} return x;", {2, 2, 2, 2}},
       {"float s = 0; for (int i = 0; i < 2; i++) s++; for (int i = 0; i < 3; i++) s++; return s;",
        {5, 5, 5, 5}},
       {"float2 s = 0; [unroll(3)] for (int i = 0; i < v.w; i++) s.x++; [loop] for (int j = 0; j < "
        "v.w; j++) s.y++; return s.xyxy;",
        {3, 7, 3, 7}},
       {"float4 sum; for (int i = 0; i < v.y; i++) sum += 1; return sum;", {2, 2, 2, 2}}});
}

TEST(Semantics, SamplersAndKeywordsAreTakenAsFreelyAsDirect3DTakesThem) {
  const Rgba texel = {0.125, 0.125, 0.25, 0.5};
  run({{"float4 sample = get(s, uv); return sample;", texel,
        "sampler s; float4 get(sampler p, float2 at) { return tex2D(p, at); }"},
       {"return Texture.Sample(s, uv);", texel, "Texture2D Texture; sampler s;"},
       {"return tex2D(s, uv);", texel,
        "texture t; SamplerState s = sampler_state { Texture = <t>; };"},
       {"Both b = {t, s}; return b.t.Sample(b.s, uv);", texel,
        "Texture2D t; SamplerState s; struct Both { Texture2D t; SamplerState s; };"},
       {"return tex1D(s, 0.5);", {0.25, 0.125, 0.25, 0.5}, "sampler s;"}});
}

TEST(Semantics, CodeIsVersion330UnlessItNeedsMore) {
  const auto version = [](const std::string& body) {
    return with_body(body, "Texture2D t; SamplerState s;")
        .read()
        .passes[0]
        .fragment.text()
        .substr(0, 12);
  };
  EXPECT_EQ(version("return mad(v, v, t.SampleLevel(s, uv, 0)) + asuint(v.x);"), "#version 330");
  EXPECT_EQ(version("return t.Gather(s, uv);"), "#version 450");
}

TEST(Errors, NameTheUsersFileAndLine) {
  with_body("\nreturn colour;").expect<InputError>("a.hlsl:4: 'colour' is not declared");
  with_body("float a = 1\nreturn a;").expect<InputError>("a.hlsl:4: expected");
  with_body("return lerp(v);").expect<InputError>("a.hlsl:3: ");
  with_body("flaot a = 1; return a;").expect<InputError>("a.hlsl:3: 'flaot'");
  with_body("return (v;").expect<InputError>("a.hlsl:3: this '('");
  with_body("return 0;", "float a float b;")
      .expect<InputError>("a.hlsl:1: expected ';' before 'float'");
  Project project = with_body("return f();", "\n#include \"lib\\f.hlsli\"");
  project.expect<InputError>("a.hlsl:2: cannot find the include");
  project.others["lib/f.hlsli"] = "\xEF\xBB\xBF/* two\r\nlines */\r\nfloat f() { return nothing; }";
  project.expect<InputError>("lib/f.hlsli:3: 'nothing'");
}

TEST(Errors, WhatGlslangCannotTranslateIsNotTheUsersFault) {
  with_body("float a[3] = {v.xy, 1}; return a[2];").expect<CannotJudge>("a.hlsl:3: ");
  with_body("return (int)v.y << 33;").expect<CannotJudge>("a.hlsl:3: a shift");
  with_body("int2x2 m = {1, 2, 3, 4}; return m[v.y - 1][0];").expect<CannotJudge>("a.hlsl:");
}

TEST(Errors, CallsThatMultiplyAreRefused) {
  std::string chain = "float f0(float x) { return sin(x); }";
  for (int i = 1; i < 40; ++i)
    chain += formatted("float f{0}(float x) {{ return f{1}(f{1}(x)); }}", i, i - 1);
  with_body("return f39(v.x);", chain).expect<CannotJudge>("a.hlsl:1: with its calls inlined");
  with_body("return f(v.x);", "float f(float x) { return f(x); }").expect<Error>("a.hlsl:");
}

TEST(Errors, WhatCannotBeBoundIsRefusedWithItsLine) {
  with_body("return texCUBE(sky, v.xyz);", "samplerCUBE sky;")
      .expect<CannotJudge>("a.hlsl:1: 'sky'");
  with_body("return data[0];", "StructuredBuffer<float4> data;")
      .expect<CannotJudge>("a.hlsl:1: 'data'");
  with_body("return light.a;", "struct L { float a; }; L light;").expect<CannotJudge>("a.hlsl:1: ");
  with_body("return strength;", "float strength, unused;").expect<InputError>("strength");
}

}  // namespace
}  // namespace pixref::hlsl_tests
