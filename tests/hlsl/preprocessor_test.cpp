#include "gpu/dialects/hlsl/preprocessor.h"

#include <random>

#include "gpu/dialects/hlsl/declarations.h"
#include "gpu/dialects/hlsl/unity/shaderlab.h"
#include "tests/hlsl/project.h"

namespace pixref::gpu::dialects::hlsl {
namespace {

/// Every include is the text itself.
Tokens preprocess(const std::string& text) {
  Preprocessor preprocessor([&](const std::string&, const Place&) { return lex(text, "a"); });
  preprocessor.feed(lex(text, "a"));
  return preprocessor.output();
}

std::string expanded(const std::string& text) {
  std::string result;
  for (const Token& token : preprocess(text)) result += (result.empty() ? "" : " ") + token.text;
  return result;
}

std::string repeated(std::string_view piece, int count) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

TEST(Preprocessor, ExpandsMacrosAsCDoes) {
  EXPECT_EQ(expanded("#define F(a, b) a##b b #a\nF(x, 2) F"), "x2 2 \"x\" F");
  EXPECT_EQ(expanded("#define F(a) a + \\\n 1\n#define G F\nG((1, 2))"), "( 1 , 2 ) + 1");
  EXPECT_EQ(expanded("#define x y + x\n#define y x\nx"), "x + x");
  EXPECT_EQ(expanded("#define F(a) [a]\nF(F(1))"), "[ [ 1 ] ]");
  EXPECT_EQ(expanded("#define F (a)\n#define F (b)\nF\n#undef F\nF"), "( b ) F");
  EXPECT_EQ(expanded("#define F(a, ...) a(__VA_ARGS__)\nF(g, 1, 2) F(h)"), "g ( 1 , 2 ) h ( )");
  EXPECT_EQ(expanded("#define J(a, b) k a##b\nJ(, z) J(y, )"), "k z k y");
}

TEST(Preprocessor, TakesTheRightBranch) {
  EXPECT_EQ(expanded("#if A\nit's\n#elif 1 + 2 * 3 == 7 && !defined(A)\nb\n#else\nc\n#endif"), "b");
  EXPECT_EQ(expanded("#if 0\n#if junk(\n#else\na\n#endif\n#error\n#else\nb\n#endif x"), "b");
  EXPECT_EQ(expanded("#define A\n#define HAS defined(A)\n#if HAS ? 0x10 > 010 : 0\na\n#endif"),
            "a");
  EXPECT_EQ(expanded("#pragma once\n#include \"a\"\nb"), "b");
}

TEST(Preprocessor, TellsAPointFromASwizzle) {
  EXPECT_EQ(expanded("1.f 1.e-3 .5 0.xxx 1.0.rr 0xE+1"), "1.f 1.e-3 .5 0 . xxx 1.0 . rr 0xE + 1");
}

TEST(Preprocessor, RefusesFaultsAndWhatGrowsWithoutBound) {
  std::string doubling = "#define M0 x x\n";
  for (int i = 1; i < 40; ++i) doubling += formatted("#define M{0} M{1} M{1}\n", i, i - 1);
  for (const std::string& text :
       {std::string("#if 1\n"), std::string("#endif"), std::string("#if\n#endif"),
        std::string("#error no"), std::string("#define F(a) a\nF(1, 2)"),
        std::string("#define F(a) a\nF(1"), std::string("#include \"a\""), doubling + "M39",
        "#if " + repeated("(", 9999),
        "#define F(a) a\n" + repeated("F(", 300) + repeated(")", 300)}) {
    EXPECT_THROW(preprocess(text), InputError) << text.substr(0, 60);
  }
}

TEST(Parsers, DamagedTextGivesAnErrorOrAResult) {
  const Tokens pieces = lex(R"(
      struct S { float4 a : COLOR0; }; cbuffer B { float x[2] <int ui = 1;> = {1, 2}; }
      sampler s = sampler_state { Texture = <t>; }; float4 f(in S s) : COLOR { return 1; }
      technique T { pass { PixelShader = compile ps_2_0 f(); } })",
                            "a");
  const Tokens lab = lex(R"(Shader "A" { Properties { [Toggle(K)] _A ("a", Range(0, 1)) = -1
      _T ("t", 2D) = "" {} } SubShader { Blend One [_A], One Zero ColorMask RG GrabPass { "_G" }
      UsePass "B/C" Pass { Name "N" Tags { } CGPROGRAM x ENDCG } } })",
                         "a");
  std::mt19937 random(4);
  const auto damaged = [&](Tokens tokens) {
    tokens[random() % tokens.size()] = tokens[random() % tokens.size()];
    tokens.erase(tokens.begin() + static_cast<ptrdiff_t>(random() % tokens.size()));
    std::string text;
    for (const Token& token : tokens) text += token.text + ' ';
    return text;
  };
  int errors = 0;
  constexpr int kRounds = 2000;
  for (int i = 0; i < kRounds; ++i) {
    try {
      if (i % 2 == 0) parse_program(lex(damaged(pieces), "a"));
      if (i % 2 == 1) parse_shaderlab({"a", damaged(lab)});
    } catch (const Error& error) {
      ASSERT_TRUE(std::string_view(error.what()).starts_with("a:1: ")) << error.what();
      ++errors;
    }
  }
  EXPECT_GT(errors, 0);
  EXPECT_LT(errors, kRounds);
}

}  // namespace
}  // namespace pixref::gpu::dialects::hlsl
