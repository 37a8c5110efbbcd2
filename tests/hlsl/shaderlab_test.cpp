#include "tests/hlsl/project.h"
#include "tests/support/scratch_folder.h"

namespace pixref::hlsl_tests {
namespace {

/// A pass on three lines, with `code` and `body` on the last.
std::string pass(const std::string& body, const std::string& code = "",
                 const std::string& states = "") {
  return "Pass { " + states + " CGPROGRAM #pragma vertex vert_img\n#pragma fragment frag\n" + code +
         " fixed4 frag(v2f_img i) : SV_Target { " + body + " } ENDCG }\n";
}

/// The passes start on line 4.
Project shader(const std::string& passes, const std::string& properties = "") {
  return {"a.shader", "Shader \"A\" { Properties { " + properties + R"( } CGINCLUDE
      #include "UnityCG.cginc"
      sampler2D _MainTex; float2 _MainTex_TexelSize; ENDCG SubShader { Cull Off ZTest Always
      )" + passes + "} Fallback Off }"};
}

Project hlsl_shader(const std::string& code) {
  return {"a.shader", "Shader \"A\" { SubShader { Pass { HLSLPROGRAM\n" + code + "\nENDHLSL } } }"};
}

TEST(ShaderLab, UvAndPixelsStartAtTheBottomLeft) {
  expect_near(shader(pass("return float4(i.pos.xy, i.uv.y, ddy(i.uv.y));")).draw().at(4, 2),
              {4.5, 0.5, 1 / 6.F, 1 / 3.F});
  const Project above = shader(pass("return tex2D(_MainTex, i.uv + _MainTex_TexelSize);"));
  expect_near(above.draw().at(2, 2), {0.375, 0.125, 0.25, 0.5}, 1e-3);
}

TEST(ShaderLab, BlitsQuadSpansZeroToOne) {
  const Project project{"a.shader", R"(Shader "A" { SubShader { Pass { CGPROGRAM
      #pragma vertex vert
      #pragma fragment frag
      float4 vert(float4 p : POSITION, out float2 uv : TEXCOORD0) : SV_POSITION {
        uv = p.xy;
        return mul(UNITY_MATRIX_MVP, p);
      }
      float4 frag(float2 uv : TEXCOORD0) : COLOR { return float4(uv, _ScreenParams.xy); }
      ENDCG } } })"};
  expect_near(project.draw().at(0, 2), {0.1, 1 / 6.F, 5, 3});
}

TEST(ShaderLab, PropertiesGiveDefaults) {
  const Project project = shader(
      pass("return float4(_Gain, _Tint.g, _Count, tex2D(_Mask, i.uv).a);",
           "float _Gain; half3 _Tint; int _Count; sampler2D _Mask;"),
      R"([Header(It's here)] _Gain ("Gain, in %", Range(-2, 2.5)) = -.5 [HDR] _Tint ("", Color) = (1, 0.25, 1)
         _MainTex ("", 2D) = "" {} _Count ("n", Float) = 3.9 _Mask ("m", 2D) = "white" {} _Unused ("u", Int) = 1)");
  expect_near(project.draw().at(0, 0), {-0.5, 0.25, 3, 1});
  expect_near(project.draw({"_Gain=2", "_Unused=0", "_Mask=@input"}).at(0, 0), {2, 0.25, 3, 0.5});
  EXPECT_EQ(project.read().passes[0].values.at("_Gain").range, (std::array{-2.0, 2.5}));
}

TEST(ShaderLab, ALoneTextureGetsThePicture) {
  const Project project =
      shader(pass("return UNITY_SAMPLE_1CHANNEL(_Source, MultiplyUV(UNITY_MATRIX_TEXTURE1, i.uv));",
                  "sampler2D _Source;"),
             R"(_Source ("", 2D) = "white" {})");
  EXPECT_EQ(project.draw().at(0, 0)[0], 0.5);
}

TEST(ShaderLab, PassesRunInOrderAndBlend) {
  Project project = shader(
      "GrabPass { \"_Behind\" }" + pass("return tex2D(_Behind, i.uv) * 2;", "sampler2D _Behind;") +
          pass("return 9;", "", R"(Tags { "LightMode" = "ShadowCaster" })") + "Blend One [_Onto] " +
          pass("return 0.125;", "", "BlendOp RevSub ColorMask RB"),
      R"(_Onto ("", Float) = 1)");
  // The SubShader's Blend holds for every pass in it.
  expect_near(project.draw().at(1, 1), {0.25, 0.375, 0.625, 1.5});
  project.options.passes = {3};
  expect_near(project.draw().at(1, 1), {0, 0.125, 0.125, 0.5});
}

TEST(ShaderLab, KeywordsComeFromDefinesThenPropertiesThenOrder) {
  Project project =
      shader(pass("return float4(a, b, c, d);", R"(
      #pragma multi_compile LOW HIGH
      #pragma multi_compile_local __ EXTRA
      #pragma shader_feature _FLIP_ON
      #include_with_pragmas "modes.cginc"
      #if defined(LOW)
      static float a = 1;
      #elif HIGH
      static float a = 2;
      #endif
      #ifndef EXTRA
      #define EXTRA 0
      #endif
      static float b = EXTRA, c = _FLIP_ON, d = _MODE_TWO;
      )"),
             R"([Toggle] _Flip ("", Float) = 1 [KeywordEnum(One, Two)] _Mode ("", Float) = 1)");
  project.others["modes.cginc"] = "#pragma multi_compile _MODE_ONE _MODE_TWO";
  expect_near(project.draw().at(0, 0), {1, 0, 1, 1});
  EXPECT_EQ(project.read().keywords.size(), 4U);
  project.options.defines = {"HIGH", "EXTRA"};
  expect_near(project.draw().at(0, 0), {2, 1, 1, 1});
}

TEST(ShaderLab, TheDepthTextureGivesBackTheDepth) {
  for (const std::string convention : {"", "#undef UNITY_REVERSED_Z\n"}) {
    const Project project =
        shader(pass(R"(float d = SAMPLE_DEPTH_TEXTURE(_CameraDepthTexture, i.uv);
        return float4(LinearEyeDepth(d), Linear01Depth(d) * _ProjectionParams.z, d < 0.5, 0);)",
                    convention + "sampler2D_float _CameraDepthTexture;"));
    expect_near(project.draw().at(2, 1), {13, 13, convention.empty() ? 1.F : 0.F, 0}, 1e-3);
  }
}

TEST(ShaderLab, UrpFullScreenPassesRun) {
  const Project project = hlsl_shader(R"(
      #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
      #include "Packages/com.unity.render-pipelines.core/Runtime/Utilities/Blit.hlsl"
      #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/DeclareDepthTexture.hlsl"
      #pragma vertex Vert
      #pragma fragment Frag
      float4 _BlitTexture_TexelSize;
      float Luminance(float3 c) { return 7; }
      half4 Frag(Varyings v) : SV_Target {
        float2 uv = v.texcoord + _BlitTexture_TexelSize.xy * float2(-1.25, 1);
        return half4(SAMPLE_TEXTURE2D_X(_BlitTexture, sampler_PointRepeat, uv).r,
                     SAMPLE_TEXTURE2D_X(_BlitTexture, sampler_LinearClamp, uv).g, Luminance(0),
                     LinearEyeDepth(SampleSceneDepth(v.texcoord), _ZBufferParams));
      })");
  expect_near(project.draw().at(0, 2), {0.5, 0.125, 7, 21}, 1e-3);
}

TEST(ShaderLab, PostProcessingStackPassesRun) {
  const Project project = hlsl_shader(R"(
      #include "Packages/com.unity.postprocessing/PostProcessing/Shaders/StdLib.hlsl"
      #pragma vertex VertDefault
      #pragma fragment Frag
      TEXTURE2D_SAMPLER2D(_MainTex, sampler_MainTex);
      float4 Frag(VaryingsDefault v) : SV_Target {
        float3 color = SAMPLE_TEXTURE2D(_MainTex, sampler_MainTex, v.texcoord).rgb;
        return float4(HsvToRgb(RgbToHsv(color)), SRGBToLinear(0.5));
      })");
  expect_near(project.draw().at(3, 0), {0.375, 0, 0.25, 0.21404}, 1e-3);
}

TEST(ShaderLab, ASurfaceShadersVertexFunctionMovesTheMesh) {
  const Project project{"a.shader",
                        R"(Shader "A" { Properties { _Lift ("", Float) = 2 } SubShader { CGPROGRAM
      #pragma surface surf Standard vertex:vert addshadow
      struct Input { float2 uv_MainTex; };
      float _Lift;
      void vert(inout appdata_full v, out Input o) { UNITY_INITIALIZE_OUTPUT(Input, o); v.vertex.y += _Lift; }
      void surf(Input i, inout SurfaceOutputStandard o) { o.Albedo = 1; }
      ENDCG } })"};
  expect_near(project.clip_position(), {122, 6, 2, 1});
}

TEST(ShaderLab, LightsDoNotStopACheckOfPositions) {
  const Project project{"a.shader", R"(Shader "A" { SubShader { Pass { CGPROGRAM
      #pragma vertex vert
      #pragma fragment frag
      #include "UnityCG.cginc"
      float4 vert(appdata_base v, out float3 lit : COLOR) : SV_POSITION {
        lit = ShadeVertexLights(v.vertex, v.normal);
        return mul(UNITY_MATRIX_P, mul(UNITY_MATRIX_MV, v.vertex));
      }
      float4 frag(float4 lit : COLOR) : SV_Target { return lit; }
      ENDCG } } })"};
  expect_near(project.clip_position(), {122, 2, 2, 1});
  project.expect<InputError>("unity_VertexLight");
}

TEST(ShaderLab, FindsFilesElsewhereInTheProject) {
  Project project = shader(pass("return K;", "#include \"Assets/Lib/k.cginc\"\n"));
  project.name = "Game/Assets/Fx/a.shader";
  project.others["Game/Assets/Lib/k.cginc"] = "#define K 3";
  EXPECT_EQ(project.draw().at(0, 0)[0], 3);
}

TEST(ShaderLab, UsePassFindsTheShaderBesideIt) {
  const test::ScratchFolder folder;
  folder.write("a.shader", shader(pass("return 1;") + pass("return 2;", "", "Name \"Two\"")).text);
  folder.write("b.shader", R"(Shader "B" { SubShader { UsePass "A/TWO" UsePass "C/ONE" } })");
  EXPECT_EQ(gpu::dialects::read_shader(folder / "b.shader", {.passes = {0}}).passes.at(0).name,
            "Two");
  EXPECT_THROW(gpu::dialects::read_shader(folder / "b.shader", {}), CannotJudge);
}

TEST(ShaderLab, BlamesTheUserOnlyForTheirOwnFaults) {
  shader(pass("return tex2d(_MainTex, i.uv);")).expect<InputError>("a.shader:6: ");
  shader(pass("return _Strenght;")).expect<InputError>("a.shader:6: '_Strenght' is not declared");
  shader("Pass { CGPROGRAM }").expect<InputError>("a.shader:4: this CGPROGRAM never ends");
  shader(pass("return ShadeSH9(1).r;")).expect<CannotJudge>("a.shader:6: neither the shader nor");
  shader(pass("return 1;", "#include \"UnityDeferredLibrary.cginc\"\n"))
      .expect<CannotJudge>("a.shader:6: ");
  shader("Pass { SetTexture [_MainTex] { combine texture } }").expect<CannotJudge>("a.shader:4: ");
  shader("CGPROGRAM #pragma surface surf Lambert\nENDCG").expect<CannotJudge>("vertex: function");
}

}  // namespace
}  // namespace pixref::hlsl_tests
