#include "tests/hlsl/project.h"

namespace pixref::hlsl_tests {
namespace {

std::string technique(const std::string& states, const std::string& name = "T") {
  return "\ntechnique " + name + " { pass P { " + states + " } }";
}

Project sprite_effect(const std::string& code, const std::string& states = "") {
  return {"a.fx", code + technique(states + "PixelShader = compile ps_3_0 PS();")};
}

TEST(Direct3D, UvAndPixelsStartAtTheTopLeft) {
  const Project plain{"a.hlsl", R"(
      float4 main(float4 pixel : SV_Position, float2 uv : TEXCOORD) : SV_Target {
        return float4(pixel.xy, uv.y, ddy(uv.y));
      })"};
  expect_near(plain.draw().at(4, 0), {4.5, 0.5, 1 / 6.F, 1 / 3.F});
  const Project below = sprite_effect(R"(sampler s;
      float4 PS(float2 uv : TEXCOORD0) : COLOR { return tex2D(s, uv + float2(0, 1.0 / 3)); })");
  expect_near(below.draw().at(2, 0), {0.25, 0.125, 0.25, 0.5}, 1e-3);
}

TEST(Direct3D, VposIsWholeBeforeShaderModel4) {
  Project project =
      sprite_effect("float4 PS(float2 p : VPOS, float4 c : COLOR0) : COLOR { return p.xyxy * c; }");
  expect_near(project.draw().at(4, 1), {4, 1, 4, 1});
  project.text.replace(project.text.find("ps_3_0"), 6, "ps_4_0_level_9_1");
  expect_near(project.draw().at(4, 1), {4.5, 1.5, 4.5, 1.5});
}

TEST(Direct3D, ClipSpaceHasYUp) {
  const Project quad{
      "a.fx",
      R"(float4x4 MatrixTransform;
      void VS(inout float4 p : POSITION0, inout float2 uv : TEXCOORD0, out float2 clip : TEXCOORD1) {
        p = mul(p, MatrixTransform);
        clip = p.xy;
      }
      float4 PS(float2 uv : TEXCOORD0, float2 clip : TEXCOORD1) : COLOR { return float4(uv, clip); })" +
          technique("VertexShader = compile vs_3_0 VS(); PixelShader = compile ps_3_0 PS();")};
  expect_near(quad.draw().at(0, 0), {0.1, 1 / 6.F, -0.8, 2 / 3.F});
  const Project triangle{"a.hlsl", R"(Texture2D t; SamplerState s;
      struct V { float4 p : SV_Position; float2 uv : UV; };
      V VS(uint id : SV_VertexID) {
        V v;
        v.uv = float2(id & 1, id >> 1) * 2;
        v.p = float4(v.uv * float2(2, -2) + float2(-1, 1), 0, 1);
        return v;
      }
      float4 PS(V v) : SV_Target { return t.Sample(s, v.uv); })"};
  expect_near(triangle.draw().at(3, 0), {0.375, 0, 0.25, 0.5}, 1e-3);
}

TEST(Direct3D, MatricesSuitTheSideTheyMultiplyFrom) {
  for (const std::string product :
       {"mul(mul(mul(p, World), View), Projection)", "mul(p, mul(World, mul(View, Projection)))",
        "mul(Projection, mul(View, mul(World, p)))"}) {
    SCOPED_TRACE(product);
    const Project project{"a.hlsl",
                          "float4x4 World, View, Projection;\nfloat4 VS(float4 p : POSITION) : "
                          "SV_Position { return " +
                              product + "; }"};
    expect_near(project.clip_position(), {122, 2, 2, 1});
  }
}

TEST(Direct3D, StagesLinkBySemantic) {
  Project project{"a.fx", R"(static const int N = 2;
      struct Out { float4 tint : COLOR0; float taps[N] : TEXCOORD1; float4 p : POSITION; int id : ID; };
      Out VS(float4 p : POSITION) { Out o = {float4(1, 1, 1, 9), {2, 3}, p, 4}; return o; }
      struct Result { float depth : DEPTH; float4 second : COLOR1; float4 first : COLOR0; };
      void PS(int id : ID, float b : TEXCOORD2, float a : texcoord1, float4 c : COLOR, float unused : FOG, out Result r) {
        r = (Result)0;
        r.first = float4(a, b, id, c.a);
      })" + technique("VertexShader = compile vs_4_0 VS(); PixelShader = compile ps_4_0 PS();")};
  expect_near(project.draw().at(1, 1), {2, 3, 4, 9});
  project.text.replace(project.text.find("c.a"), 3, "unused");
  project.expect<InputError>("a.fx:5: the pixel shader reads FOG0");
  sprite_effect("float4 PS(float4 n : TEXCOORD3) : COLOR { return n; }")
      .expect<CannotJudge>("a.fx:1: nothing supplies TEXCOORD3");
}

TEST(Effect, TechniquesAreChosenAndGivenArguments) {
  Project project{"a.fx", R"(sampler s : register(s0);
      float4 PS(float2 uv : TEXCOORD0, uniform float gain, uniform float2 add) : COLOR {
        return tex2D(s, uv) * gain + add.xyxy;
      }
      #define PASS(arguments) pass { PixelShader = compile ps_2_0 PS arguments; }
      technique A <string help = "x > y";> { PASS((2, float2(0, 0))) PASS((1, float2(1, 0))) }
      technique10 B { pass { SetVertexShader(NULL); SetPixelShader(CompileShader(ps_4_0, PS(10, 0))); } })"};
  EXPECT_NEAR(project.draw().at(0, 0)[2], 1.5, 1e-4);
  project.options.passes = {1, 0};
  EXPECT_NEAR(project.draw().at(0, 0)[2], 2.5, 1e-4);
  project.options = {.entry = "B,A"};
  EXPECT_NEAR(project.draw().at(0, 0)[2], 6, 1e-4);
  project.options = {.entry = "C"};
  project.expect<InputError>("'C'");
}

TEST(Effect, SamplerStatesHold) {
  const auto red = [](const std::string& states) {
    return sprite_effect("texture T; sampler s = sampler_state { Texture = <T>; " + states + R"( };
        float4 PS() : COLOR { return tex2D(s, float2(1.35, 0.5)); })");
  };
  EXPECT_NEAR(red("").draw().at(0, 0)[0], 0.5, 1e-3);
  EXPECT_NEAR(red("AddressU = WRAP; AddressV = Wrap;").draw().at(0, 0)[0], 1.25 / 8, 1e-3);
  EXPECT_NEAR(red("AddressU = Wrap; MagFilter = Point;").draw().at(0, 0)[0], 1 / 8.0, 1e-3);
  EXPECT_NEAR(red("AddressU = Mirror; Filter = MIN_MAG_POINT_MIP_LINEAR;").draw().at(0, 0)[0],
              3 / 8.0, 1e-3);
  EXPECT_NEAR(red("AddressU = Border;").draw().at(0, 0)[0], 0, 1e-3);
  red("AddressU = Wrap; AddressV = Clamp;").expect<CannotJudge>("a.fx:1: ");
  red("AddressU = Border; BorderColor = 0xFFFFFFFF;").expect<CannotJudge>("border colour");
}

TEST(Effect, ALaterPassReadsTheSceneAndThePassBefore) {
  const Project project{"a.fx", R"(Texture2D Scene, Blurred, SceneDepth; SamplerState s;
      float4 First(float2 uv : TEXCOORD0) : SV_Target { return Scene.Sample(s, uv) * 3; }
      float4 Second(float2 uv : TEXCOORD0) : SV_Target {
        return float4(Scene.Sample(s, uv).b, Blurred.Sample(s, uv).b, SceneDepth.Sample(s, uv).r, 1);
      }
      technique T {
        pass { PixelShader = compile ps_4_0 First(); }
        pass { PixelShader = compile ps_4_0 Second(); }
      })"};
  expect_near(project.draw().at(2, 0), {0.25, 0.75, 3, 1}, 1e-3);
}

TEST(Effect, ATextureIsBoundOnceForAllItsSamplers) {
  const Project project{"a.hlsl", R"(Texture2D Picture; SamplerState a, b;
      float4 main(float2 uv : TEXCOORD) : SV_Target {
        return float4(Picture.Sample(a, uv).r, Picture.Sample(b, uv).r, Picture.Load(0).r, 0);
      })"};
  expect_near(project.draw({"Picture=@depth"}).at(1, 0), {2, 2, 1, 0}, 1e-2);
}

TEST(Effect, PassesBlend) {
  const std::string code = "float4 PS() : COLOR { return float4(1, 1, 1, 0.25); }";
  const std::string states =
      "AlphaBlendEnable = true; SrcBlend = SrcAlpha; DestBlend = InvSrcAlpha;";
  expect_near(sprite_effect(code, states + "ColorWriteEnable = Red | Blue;").draw().at(0, 0),
              {0.25, 0, 0.4375, 0.5});
}

TEST(PlainHlsl, EntryPointsAreFoundOrAskedFor) {
  Project project{"a.ps", R"(float4 A() : COLOR { return 1; }
                             float4 B() : COLOR { return A() * 2; })"};
  EXPECT_EQ(project.draw().at(0, 0)[0], 2);
  project.text += "float4 C() : COLOR { return 3; }";
  project.expect<InputError>("B, C");
  project.options.entry = "C";
  EXPECT_EQ(project.draw().at(0, 0)[0], 3);
  sprite_effect("float PS() : DEPTH { return 0; }")
      .expect<CannotJudge>("a.fx:1: this function has no");
  Project{"a.hlsl", "[numthreads(8, 8, 1)] void main(uint3 id : SV_DispatchThreadID) {}"}
      .expect<CannotJudge>("compute");
}

TEST(PlainHlsl, HostsSupplyTheirConstants) {
  const Project player{"a.hlsl", R"(float4 p0 : register(c0); float2 p1 : register(c1);
      cbuffer PixelShaderSettings { float Time; float Scale; float2 Resolution; };
      float4 main() : COLOR { return float4(p0.x, p1.y, Resolution.y, Scale); })"};
  expect_near(player.draw().at(0, 0), {5, 1 / 3.F, 3, 1});
}

}  // namespace
}  // namespace pixref::hlsl_tests
