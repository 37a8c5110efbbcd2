// From corrected HLSL to SPIR-V that GLSL can express.

#define SPV_ENABLE_UTILITY_CODE  // For spv::HasResultAndType.

#include <glslang/Include/intermediate.h>
#include <glslang/MachineIndependent/localintermediate.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <cstdlib>
#include <glslang/SPIRV/spirv.hpp>
#include <map>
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

struct Complaint {
  int line;
  std::string subject;
  std::string message;
};

/// The first error of a log such as "ERROR: 0:12: 'x' : unknown variable". The rest follow from it.
std::optional<Complaint> first_complaint(const std::string& log) {
  constexpr std::string_view kPrefix = "ERROR: 0:";
  const size_t start = log.find(kPrefix);
  if (start == std::string::npos) return std::nullopt;
  char* rest = nullptr;
  const auto line = static_cast<int>(std::strtol(&log[start + kPrefix.size()], &rest, 10));
  const std::string text = split(rest, '\n').at(0);
  const size_t quote = text.find("' : ", 3);
  if (!text.starts_with(": '") || quote == std::string::npos) return Complaint{line, "", text};
  std::string subject = text.substr(3, quote - 3);
  if (subject.starts_with("pixref_")) subject.erase(0, subject.find('_') + 1);
  return Complaint{line, subject, std::string(trim(text.substr(quote + 4)))};
}

/// Whether Direct3D's compiler may well take what glslang complains of.
bool is_limitation(const Complaint& complaint) {
  static constexpr std::string_view kSigns[] = {"ambiguous",
                                                "nimplemented",
                                                "unhandled",
                                                "not supported",
                                                "cannot convert parameter",
                                                "array argument",
                                                "structure members",
                                                "X4 matrix",
                                                "X1 matrix"};
  return std::ranges::any_of(kSigns, [&](auto sign) { return complaint.message.contains(sign); });
}

/// glslang says only that it expected something, and an unknown type is the usual cause.
std::string syntax_error(const Complaint& complaint, TokenSpan source) {
  const Token& token = token_on(source, complaint.line);
  const Token& before = token_on(source, complaint.line - 1);
  if (token.is_word() && before.is_word() && !shape_of(before.text) && before != "return" &&
      token_on(source, complaint.line - 2).is_any({";", "{", "}", "(", ","})) {
    throw UnknownName(before.place, before.text, false);
  }
  const char* quote = complaint.subject.size() == 1 ? "'" : "";
  return formatted("expected {0}{1}{0} near '{2}'", quote, complaint.subject, token.text);
}

[[noreturn]] void report(const std::string& log, TokenSpan source, const Place& entry) {
  const auto complaint = first_complaint(log);
  if (!complaint) throw refusal(entry, "cannot be translated: {}", split(trim(log), '\n').at(0));
  const auto& [line, subject, text] = *complaint;
  const Place& place = token_on(source, line).place;
  std::string message = subject.empty() ? text : formatted("'{}': {}", subject, text);
  if (text == "Expected") message = syntax_error(*complaint, source);
  if (place.ours) throw refusal(entry, "cannot be translated: {}", message);
  if (is_limitation(*complaint)) throw refusal(place, "cannot be translated: {}", message);
  if (text == "unknown variable") throw UnknownName(place, subject, false);
  if (text.starts_with("no matching overloaded")) {
    // A stand-in may lack one of the engine's overloads.
    const bool users =
        std::adjacent_find(source.begin(), source.end(), [&](auto& type, auto& name) {
          return name == subject && !name.place.ours && (type == "void" || shape_of(type.text));
        }) != source.end();
    if (!users) throw UnknownName(place, subject, true);
    message = formatted("no form of '{}' takes these arguments", subject);
  }
  throw fault(place, "{}", message);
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
    if (token == "*" && (node->getOp() == glslang::EOpMatrixTimesVector ||
                         node->getOp() == glslang::EOpVectorTimesMatrix)) {
      throw refusal(token.place, "* between a matrix and a vector is not their product; use mul");
    }
    if (const auto* count = node->getRight()->getAsConstantUnion();
        count != nullptr && token.is_any({"<<", ">>", "<<=", ">>="}) &&
        count->getConstArray()[0].getUConst() > 31) {
      throw refusal(token.place, "a shift by more than 31 bits is not supported");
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

/// Copies a module, instruction by instruction, with corrections.
class ModuleCorrector {
 public:
  std::vector<uint32_t> run(std::span<const uint32_t> spirv) {
    constexpr size_t kHeaderWords = 5;
    words_.assign(spirv.begin(), spirv.begin() + kHeaderWords);
    for (spirv = spirv.subspan(kHeaderWords); !spirv.empty();) {
      const size_t length = spirv[0] >> spv::WordCountShift;
      copy(static_cast<spv::Op>(spirv[0] & spv::OpCodeMask),
           {spirv.begin() + 1, spirv.begin() + static_cast<ptrdiff_t>(length)});
      spirv = spirv.subspan(length);
    }
    return std::move(words_);
  }

 private:
  struct Matrix {
    uint32_t column_type;
    uint32_t columns;
  };

  void copy(spv::Op op, const std::vector<uint32_t>& operands) {
    bool has_result = false;
    bool has_type = false;
    spv::HasResultAndType(op, &has_result, &has_type);
    if (has_type) types_[operands[1]] = operands[0];

    if (op == spv::OpTypeMatrix) matrices_[operands[0]] = {operands[1], operands[2]};
    // In HLSL a remainder has the sign of the dividend. glslang gives it that of the divisor.
    if (op == spv::OpFMod) op = spv::OpFRem;
    if (op == spv::OpSMod) op = spv::OpSRem;
    if (op == spv::OpExtInst && matrices_.contains(operands[0])) return apply_to_columns(operands);
    emit(op, operands);
  }

  /// HLSL's lerp, abs and so on take matrices, and SPIR-V's do not.
  void apply_to_columns(const std::vector<uint32_t>& call) {
    constexpr size_t kFirstArgument = 4;
    const auto [column_type, columns] = matrices_.at(call[0]);
    std::vector<uint32_t> construction = {call[0], call[1]};
    for (uint32_t column = 0; column < columns; ++column) {
      std::vector<uint32_t> part = {column_type, new_id(), call[2], call[3]};
      for (const uint32_t argument : std::span(call).subspan(kFirstArgument)) {
        // glslang has made any scalar into a column already.
        const bool is_matrix = matrices_.contains(types_.at(argument));
        part.push_back(is_matrix ? new_id() : argument);
        if (is_matrix) emit(spv::OpCompositeExtract, {column_type, part.back(), argument, column});
      }
      emit(spv::OpExtInst, part);
      construction.push_back(part[1]);
    }
    emit(spv::OpCompositeConstruct, construction);
  }

  void emit(spv::Op op, const std::vector<uint32_t>& operands) {
    words_.push_back(static_cast<uint32_t>(operands.size() + 1) << spv::WordCountShift | op);
    words_.insert(words_.end(), operands.begin(), operands.end());
  }

  /// The header's fourth word is one more than the highest id.
  uint32_t new_id() { return words_[3]++; }

  std::vector<uint32_t> words_;
  std::map<uint32_t, uint32_t> types_;

  std::map<uint32_t, Matrix> matrices_;
};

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
  write_glsl(legalise(ModuleCorrector().run(spirv), entry), model, entry, compiled);
  return compiled;
}

}  // namespace pixref::gpu::dialects::hlsl
