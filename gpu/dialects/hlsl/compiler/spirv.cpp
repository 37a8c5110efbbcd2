// From corrected HLSL to SPIR-V that GLSL can express.

#include <glslang/Include/intermediate.h>
#include <glslang/MachineIndependent/localintermediate.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <cstdlib>
#include <glslang/SPIRV/spirv.hpp>
#include <spirv-tools/optimizer.hpp>

#include "core/text.h"
#include "gpu/dialects/hlsl/compiler/steps.h"

namespace pixref::gpu::dialects::hlsl {
namespace {

constexpr auto kRules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules |
                                                 EShMsgReadHlsl | EShMsgHlslDX9Compatible |
                                                 EShMsgHlslLegalization | EShMsgSuppressWarnings);

/// glslang is given one token to a line, so a line number names a token.
const Token& token_on(TokenSpan source, int line) {
  return source[std::clamp<size_t>(line, 1, source.size()) - 1];
}

/// The first error of a log such as "ERROR: 0:12: 'x' : unknown variable". The rest follow from it.
[[noreturn]] void report(const std::string& log, TokenSpan source, const Place& entry) {
  constexpr std::string_view kPrefix = "ERROR: 0:";
  const size_t start = log.find(kPrefix);
  if (start == std::string::npos) {
    throw refusal(entry, "cannot be translated: {}", trim(log.substr(0, log.find('\n'))));
  }
  char* rest = nullptr;
  const auto line = static_cast<int>(std::strtol(&log[start + kPrefix.size()], &rest, 10));
  const Token& token = token_on(source, line);
  std::string message = split(rest, '\n').at(0).erase(0, 1);
  std::string subject;
  if (const size_t quote = message.find("' : ");
      message.starts_with(" '") && quote >= 2 && quote != std::string::npos) {
    subject = message.substr(2, quote - 2);
    message.erase(0, quote + 4);
  }
  message = std::string(trim(message));
  if (subject.starts_with("pixref_")) subject.erase(0, subject.find('_') + 1);

  // Real compilers settle the ambiguities that glslang cannot.
  const bool limitation = message.contains("ambiguous") || message.contains("nimplemented") ||
                          message.contains("unhandled") || message.contains("not supported");
  if (message == "unknown variable" || message.starts_with("no matching overloaded")) {
    const bool declared = std::ranges::any_of(source, [&](const Token& other) {
      return other == subject && &other != source.data() && shape_of((&other - 1)->text);
    });
    if (message == "unknown variable" || !declared)
      throw UnknownName(token.place, subject, message != "unknown variable");
    message = formatted("no form of '{}' takes these arguments", subject);
  } else if (message == "Expected") {
    const Token& before = token_on(source, line - 1);
    if (before.is_word() && token.is_word() && !shape_of(before.text) &&
        token_on(source, line - 2).is_any({";", "{", "}", "(", ","}) && before != "return") {
      throw UnknownName(before.place, before.text, false);
    }
    message = formatted("expected {} near '{}'",
                        subject.size() == 1 ? "'" + subject + "'" : subject, token.text);
  } else if (!subject.empty()) {
    message = formatted("'{}': {}", subject, message);
  }
  if (token.place.ours) throw refusal(entry, "cannot be translated: {}", message);
  if (limitation) throw refusal(token.place, "cannot be translated: {}", message);
  throw fault(token.place, "{}", message);
}

/// Corrects what needs to know types, and collects the constants.
class TreeCorrector : public glslang::TIntermTraverser {
 public:
  TreeCorrector(TokenSpan source, Compiled& compiled) : source_(source), compiled_(compiled) {}

  bool visitBinary(glslang::TVisit, glslang::TIntermBinary* node) override {
    const Token& token = token_on(source_, node->getLoc().line);
    const bool matrices = node->getLeft()->isMatrix() && node->getRight()->isMatrix();
    // Only mul() is the matrix product.
    if (token == "*" && matrices) {
      if (node->getLeft()->getMatrixCols() != node->getLeft()->getMatrixRows()) {
        throw refusal(token.place, "* between matrices that are not square is not supported");
      }
      node->setOp(glslang::EOpMul);
    }
    if (token.is_any({"+=", "-=", "*=", "/=", "%="}) &&
        (matrices || !node->getType().isFloatingDomain())) {
      throw refusal(token.place, "'{}' cannot be translated here; write it as a = a {} b",
                    token.text, token.text[0]);
    }
    if (node->getOp() == glslang::EOpAssign) collect(*node);
    return true;
  }

  bool visitUnary(glslang::TVisit, glslang::TIntermUnary* node) override {
    const bool reduces = node->getOp() == glslang::EOpAny || node->getOp() == glslang::EOpAll;
    if (reduces && node->getOperand()->isScalar()) node->setOp(glslang::EOpCopyObject);
    return true;
  }

 private:
  void collect(const glslang::TIntermBinary& assignment) {
    const auto* symbol = assignment.getLeft()->getAsSymbolNode();
    const auto* constant = assignment.getRight()->getAsConstantUnion();
    if (symbol == nullptr || constant == nullptr) return;
    const std::string_view name = symbol->getName();
    if (!name.starts_with(kConstantPrefix)) return;
    auto& numbers = compiled_.constants[std::string(name.substr(kConstantPrefix.size()))];
    for (int i = 0; i < constant->getConstArray().size(); ++i) {
      const glslang::TConstUnion& value = constant->getConstArray()[i];
      if (value.getType() == glslang::EbtInt) {
        numbers.push_back(value.getIConst());
      } else if (value.getType() == glslang::EbtUint) {
        numbers.push_back(value.getUConst());
      } else if (value.getType() == glslang::EbtBool) {
        numbers.push_back(value.getBConst() ? 1 : 0);
      } else {
        numbers.push_back(value.getDConst());
      }
    }
  }

  TokenSpan source_;
  Compiled& compiled_;
};

/// In HLSL a remainder has the sign of the dividend. glslang gives it that of the divisor.
void correct_remainders(std::vector<uint32_t>& spirv) {
  constexpr size_t kHeaderWords = 5;
  for (size_t i = kHeaderWords; i < spirv.size(); i += spirv[i] >> spv::WordCountShift) {
    const uint32_t length = spirv[i] & ~spv::OpCodeMask;
    if ((spirv[i] & spv::OpCodeMask) == spv::OpFMod) spirv[i] = length | spv::OpFRem;
    if ((spirv[i] & spv::OpCodeMask) == spv::OpSMod) spirv[i] = length | spv::OpSRem;
  }
}

/// Inlines everything, since HLSL can pass samplers about as GLSL cannot, and drops what is unused.
std::vector<uint32_t> legalise(const std::vector<uint32_t>& spirv, const Place& entry) {
  std::string complaint;
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_0);
  optimizer.SetMessageConsumer([&](auto level, const char*, const auto&, const char* message) {
    if (level <= SPV_MSG_ERROR && complaint.empty()) complaint = split(message, '\n').at(0);
  });
  optimizer.RegisterLegalizationPasses();
  spvtools::ValidatorOptions validation;
  validation.SetBeforeHlslLegalization(true);
  validation.SetSkipBlockLayout(true);
  std::vector<uint32_t> result;
  if (!optimizer.Run(spirv.data(), spirv.size(), &result, validation, false)) {
    throw refusal(entry, "glslang's translation is not valid: {}", complaint);
  }
  return result;
}

}  // namespace

Compiled compile(Tokens source, Stage stage, Model model) {
  // Its table of built-in functions takes far longer to make than a shader does to compile.
  [[maybe_unused]] static const bool initialised = glslang::InitializeProcess();

  const Place entry = source.back().place;
  source = correct(std::move(source));
  std::string text;
  for (const Token& token : source) {
    if (token.is_any({"#", "##", "\\", "\"", "'"}))
      throw fault(token.place, "stray {}", token.text);
    text += token.text + '\n';
  }

  const EShLanguage language = stage == Stage::vertex ? EShLangVertex : EShLangFragment;
  const char* const strings = text.c_str();
  glslang::TShader shader(language);
  shader.setStrings(&strings, 1);
  shader.setEntryPoint(std::string(kEntryPoint).c_str());
  shader.setEnvInput(glslang::EShSourceHlsl, language, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_0);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
  if (!shader.parse(GetDefaultResources(), 100, false, kRules)) {
    report(shader.getInfoLog(), source, entry);
  }
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(kRules)) report(program.getInfoLog(), source, entry);

  Compiled compiled;
  const glslang::TIntermediate& tree = *program.getIntermediate(language);
  TreeCorrector corrector(source, compiled);
  tree.getTreeRoot()->traverse(&corrector);

  std::vector<uint32_t> spirv;
  spv::SpvBuildLogger logger;
  glslang::SpvOptions options;
  options.disableOptimizer = true;
  glslang::GlslangToSpv(tree, spirv, &logger, &options);
  if (const std::string gaps = logger.getAllMessages(); !gaps.empty()) {
    throw refusal(entry, "glslang cannot translate this: {}", trim(gaps));
  }
  correct_remainders(spirv);
  write_glsl(legalise(spirv, entry), model, entry, compiled);
  return compiled;
}

}  // namespace pixref::gpu::dialects::hlsl
