#include "gpu/dialects/glsl/preprocessor.h"
#include "gpu/user/expression.h"
#include "tests/user/fixture.h"

namespace pixref::test {
namespace {

namespace glsl = gpu::dialects::glsl;

std::string preprocessed(const std::string& text, const std::vector<std::string>& defines = {}) {
  return glsl::to_text(glsl::preprocess(glsl::to_code({"a.frag", text}), defines, {}).tokens);
}

TEST(Preprocessor, ExpandsAsCDoes) {
  const std::vector<std::array<std::string, 2>> cases = {
      {"#define F(a, b) a + b\nF(g(1, 2),\n3)", "g(1, 2) + 3"},
      {"#define F (a)\nF", "(a)"},
      {"#define F(a) a\nF + F(F(1))", "F + 1"},
      {"#define x x + 1\n#define I(a) a\nI(x)", "x + 1"},
      {"#define A B\n#define B A\nA B", "A B"},
      {"#define G F\n#define F(a) a a\nG(2)", "2 2"},
      {"#define N 2\n#define P(a, b) a ## b\n#define Q(a, b) P(a, b)\nP(vec, N) Q(vec, N) P(, z)",
       "vecN vec2 z"},
      {"#define M -1\n-M 1e-3 a-1", "- - 1 1e-3 a - 1"},
      {"#define A 1\nA\n#undef A\nA __LINE__", "1 A 4"},
      {"#if 1 + 2 * 3 == 7 && !defined(A) && (0x10 >> 2) == 4 || 1 / 0\nyes\n#else\nno\n#endif",
       "yes"},
      {"#if 0\n#if 1\na\n#else\nb\n#endif\n#elif 1\nc\n#elif 1\nd\n#else\ne\n#endif", "c"},
      {"a /* x\n#error no\n*/ b // c \\\n d", "a b"},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(preprocessed(text), expected) << text;
  EXPECT_EQ(preprocessed("A B", {"A", "B=2", "B=x y"}), "1 x y");
}

TEST(Preprocessor, ReportsFaultsWithTheirLine) {
  for (const char* fault :
       {"#if 1", "#endif", "#if 1 +\n#endif", "#if 0.5\n#endif", "#if 1 / 0\n#endif", "#error stop",
        "#define", "#define F(a", "#bogus", "#include x", "#if defined(\n#endif"}) {
    EXPECT_TRUE(refused([&] { preprocessed(std::string("\n") + fault); }, {"a.frag:2"})) << fault;
  }
}

TEST(Preprocessor, RefusesMacrosThatExplode) {
  std::string text = "#define M0\n";
  for (int i = 1; i < 40; ++i) text += formatted("#define M{} M{} M{}\n", i, i - 1, i - 1);
  EXPECT_TRUE(refused([&] { preprocessed(text + "M39"); }, {"limit"}));
}

TEST(Code, RelocatesEachVendorsLog) {
  gpu::dialects::Code code;
  code.append("generated\n");
  code.append("a\nb\n", {"user.frag", 10});
  EXPECT_EQ(code.relocate("0:3(5): error: x"), "user.frag:11: error: x");
  EXPECT_EQ(code.relocate("0(2) : error C1008: x"), "user.frag:10: error C1008: x");
  EXPECT_EQ(code.relocate("ERROR: 0:1: x\nerror: linking"), "user.frag: error: x\nerror: linking");
}

TEST(Expression, HasArithmeticListsAndMatrices) {
  const auto value = [](const char* text) {
    return gpu::evaluate(text, [](std::string_view name) {
      return name == "tex.width" ? std::optional(std::vector{8.0}) : std::nullopt;
    });
  };
  using Numbers = std::vector<double>;
  EXPECT_EQ(value("1 + 2 * -3, (1 + 1) / tex.width, 7 % 4, .5f, 1e2"),
            (Numbers{-5, 0.25, 3, 0.5, 100}));
  EXPECT_EQ(value("[1, 2] / 2, vec2(3), max(1, 4), floor(2.5), true"),
            (Numbers{0.5, 1, 3, 3, 4, 2, 1}));
  EXPECT_EQ(value("inverse(mat4(2)) * mat4(6)"), value("mat4(3)"));
  for (const char* fault :
       {"", "1,", "(1", "1 2", "x", "f(1)", "1/0", "[1,2]+[1,2,3]", "inverse(1)"}) {
    EXPECT_THROW(value(fault), InputError) << fault;
  }
}

}  // namespace
}  // namespace pixref::test
