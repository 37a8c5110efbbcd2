#include "gpu/dialects/hlsl/unity/shaderlab.h"

#include <algorithm>
#include <cctype>

#include "core/text.h"
#include "gpu/dialects/hlsl/blending.h"

namespace pixref::gpu::dialects::hlsl {
namespace {

using Pass = ShaderLab::Pass;

bool starts_block(const Token& token) {
  return token.is_any(
      {"CGPROGRAM", "CGINCLUDE", "HLSLPROGRAM", "HLSLINCLUDE", "GLSLPROGRAM", "GLSLINCLUDE"});
}

std::string keyword_case(std::string text) {
  for (char& c : text)
    c = c == ' ' ? '_' : static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return text;
}

double read_number(Cursor& cursor) {
  const double sign = cursor.accept("-") ? -1 : 1;
  cursor.accept("+");
  std::string text = cursor.peek().text;
  if (text.ends_with('f')) text.pop_back();
  const auto number = parse_number(text);
  if (!number) throw cursor.expected("a number");
  cursor.take();
  return sign * *number;
}

std::vector<double> read_numbers(TokenSpan list) {
  std::vector<double> numbers;
  for (Cursor cursor(list); !cursor.done(); cursor.accept(","))
    numbers.push_back(read_number(cursor));
  return numbers;
}

/// [Toggle], [Toggle(KEYWORD)], [ToggleOff] and [KeywordEnum(A, B)] tie a keyword to the property.
void apply_attribute(TokenSpan attribute, const std::string& name, ShaderLab::Property& property) {
  if (attribute.empty() || property.numbers.empty()) return;
  Cursor cursor(attribute);
  const Token& kind = cursor.take();
  const auto arguments =
      cursor.peek() == "(" ? split_list(cursor.group("(")) : std::vector<TokenSpan>{};
  const double value = property.numbers[0];
  if (kind == "KeywordEnum" && value >= 0 && value < static_cast<double>(arguments.size())) {
    property.keyword = keyword_case(name + "_" + to_text(arguments[static_cast<size_t>(value)]));
  }
  property.toggle |= kind.text.contains("Toggle");
  const bool inverted = kind == "ToggleOff";
  if (kind.is_any({"Toggle", "MaterialToggle", "ToggleOff"}) && (value != 0) != inverted) {
    property.keyword = arguments.empty() ? keyword_case(name) + (inverted ? "_OFF" : "_ON")
                                         : to_text(arguments[0]);
  }
}

/// `[Attribute] _Name ("Label", Type) = default`
void parse_property(Cursor& cursor, ByName<ShaderLab::Property>& properties) {
  std::vector<TokenSpan> attributes;
  while (cursor.peek() == "[") attributes.push_back(cursor.group("["));
  if (cursor.done()) return;
  ShaderLab::Property property{.place = cursor.place()};
  const std::string& name = cursor.word("a property's name").text;
  const std::vector<TokenSpan> head = split_list(cursor.group("("));
  if (head.size() < 2 || head[1].empty())
    throw fault(property.place, "'{}' needs a label and a type", name);
  if (head[1][0].spells("range") && head[1].size() > 1) {
    const std::vector<double> ends = read_numbers(Cursor(head[1].subspan(1)).group("("));
    if (ends.size() == 2) property.range = {ends[0], ends[1]};
  }
  cursor.expect("=");
  if (cursor.peek().kind == Token::Kind::string) {
    property.texture = lowercase(cursor.take().unquoted());
    if (cursor.peek() == "{") cursor.group("{");
  } else if (cursor.peek() == "(") {
    property.numbers = read_numbers(cursor.group("("));
    if (property.numbers.size() < 3) property.numbers.resize(3, 0);
    property.numbers.resize(4, 1);
  } else {
    property.numbers = {read_number(cursor)};
  }
  for (const TokenSpan attribute : attributes) apply_attribute(attribute, name, property);
  properties[name] = std::move(property);
}

/// A Shader, Category, SubShader or Pass block.
struct Scope {
  Place place;
  std::string name;
  /// The words after Blend, BlendOp and ColorMask, and the contents of Tags and Stencil.
  ByName<Tokens> states;
  std::vector<size_t> includes;
  std::optional<size_t> program;
  std::optional<Pass> simple;  ///< Set for a GrabPass or UsePass.
  bool is_pass = false;
  std::vector<Scope> children;
};

class Parser {
 public:
  explicit Parser(const SourceFile& file) { take_out_blocks(lex(file.text, file.path.string())); }

  ShaderLab run() {
    Cursor cursor(outline_);
    cursor.take();
    result_.name = cursor.take().unquoted();
    const Place place = cursor.place();
    collect(parse_scope(cursor.group("{"), place), {});
    if (result_.passes.empty()) throw fault(place, "this shader has no pass");
    return std::move(result_);
  }

 private:
  struct Block {
    Token keyword;
    Tokens code;
  };

  /// Code need not balance its brackets, so each block gives way to its keyword and its index.
  void take_out_blocks(const Tokens& tokens) {
    for (auto it = tokens.begin(); it != tokens.end(); ++it) {
      outline_.push_back(*it);
      if (!starts_block(*it)) continue;
      const auto end = std::find_if(it + 1, tokens.end(), [](const Token& token) {
        return token.is_any({"ENDCG", "ENDHLSL", "ENDGLSL"}) || starts_block(token);
      });
      if (end == tokens.end() || starts_block(*end))
        throw fault(it->place, "this {} never ends", it->text);
      outline_.push_back({Token::Kind::number, std::to_string(blocks_.size()), it->place});
      blocks_.push_back({*it, {it + 1, end}});
      if (it + 1 != end) blocks_.back().code[0].starts_line = true;
      it = end;
    }
  }

  /// A word, or the default of the property in `[_Name]`.
  Token setting(Cursor& cursor) const {
    if (cursor.peek() != "[") return cursor.take();
    const Place place = cursor.place();
    const std::string name = to_text(cursor.group("["));
    const auto found = result_.properties.find(name);
    if (found == result_.properties.end() || found->second.numbers.empty()) {
      return {Token::Kind::word, "[" + name + "]", place};
    }
    return {Token::Kind::number, formatted("{}", found->second.numbers[0]), place};
  }

  /// `count` settings, and as many again after a comma. Those for a later target are left out.
  void parse_blend_state(Cursor& cursor, const std::string& name, int count, Scope& scope) const {
    const bool first_target = cursor.peek().kind != Token::Kind::number || cursor.take() == "0";
    Tokens values;
    do {
      for (int i = 0; i < count && !token_at(values, 0).spells("off"); ++i) {
        values.push_back(setting(cursor));
      }
    } while (cursor.accept(","));
    if (first_target) scope.states[name] = std::move(values);
  }

  Scope parse_scope(TokenSpan body, const Place& place) {
    Scope scope{.place = place};
    for (Cursor cursor(body); !cursor.done();) {
      if (opens(cursor.peek())) {
        cursor.group(cursor.peek().text);
        continue;
      }
      const Token& token = cursor.take();
      const std::string command = lowercase(token.text);
      if (starts_block(token)) {
        const size_t index = std::stoul(cursor.take().text);
        if (token.text.ends_with("INCLUDE")) {
          scope.includes.push_back(index);
        } else if (!scope.program) {
          scope.program = index;
        }
      } else if (command == "properties") {
        for (Cursor list(cursor.group("{")); !list.done();)
          parse_property(list, result_.properties);
      } else if (command == "subshader" || command == "category" || command == "pass") {
        scope.children.push_back(parse_scope(cursor.group("{"), token.place));
        scope.children.back().is_pass = command == "pass";
      } else if (command == "usepass") {
        const std::string target = cursor.take().unquoted();
        const std::string name = target.substr(target.rfind('/') + 1);
        scope.children.push_back(
            {.simple = Pass{Pass::Kind::borrowed, name, token.place, target}, .is_pass = true});
      } else if (command == "grabpass") {
        const Token& first = token_at(cursor.group("{"), 0);
        const std::string target =
            first.kind == Token::Kind::string ? first.unquoted() : "_GrabTexture";
        scope.children.push_back(
            {.simple = Pass{Pass::Kind::grab, "GrabPass", token.place, target}, .is_pass = true});
      } else if (command == "name") {
        scope.name = cursor.take().unquoted();
      } else if (command == "tags" || command == "stencil") {
        append(scope.states[command], cursor.group("{"));
      } else if (command == "blend" || command == "blendop") {
        parse_blend_state(cursor, command, command == "blend" ? 2 : 1, scope);
      } else if (command == "colormask") {
        const Token mask = setting(cursor);
        if (cursor.peek().kind != Token::Kind::number || cursor.take() == "0")
          scope.states[command] = {mask};
      }
    }
    return scope;
  }

  /// Makes the passes of the first scope that has any. States and includes are inherited.
  void collect(Scope scope, const Scope& outer) {
    scope.states.insert(outer.states.begin(), outer.states.end());
    scope.includes.insert(scope.includes.end(), outer.includes.begin(), outer.includes.end());
    for (const Scope& child : scope.children) {
      if (child.is_pass)
        scope.includes.insert(scope.includes.end(), child.includes.begin(), child.includes.end());
    }
    if (scope.is_pass || scope.program)
      result_.passes.push_back(scope.simple ? *scope.simple : make_pass(scope));
    for (const Scope& child : scope.children) {
      if (child.is_pass || result_.passes.empty()) collect(child, scope);
    }
  }

  Pass make_pass(const Scope& scope) const {
    Pass pass{
        .name = scope.name, .place = scope.place, .stencil = scope.states.contains("stencil")};
    if (!scope.program) return pass;
    const Token& keyword = blocks_[*scope.program].keyword;
    if (keyword == "GLSLPROGRAM") throw refusal(keyword.place, "GLSLPROGRAM is not supported");
    pass.kind = Pass::Kind::program;
    pass.cg = keyword == "CGPROGRAM";
    for (size_t i = 0; i < blocks_.size(); ++i) {
      const bool fits = blocks_[i].keyword == (pass.cg ? "CGINCLUDE" : "HLSLINCLUDE");
      if (fits && std::ranges::count(scope.includes, i) > 0) pass.code.push_back(blocks_[i].code);
    }
    pass.code.push_back(blocks_[*scope.program].code);
    pass.blend = blend_of(scope.states);
    for (const Token& tag : state(scope.states, "tags")) {
      for (const char* mode :
           {"\"shadowcaster\"", "\"meta\"", "\"depthonly\"", "\"depthnormals\""}) {
        if (tag.spells(mode)) pass.kind = Pass::Kind::other_purpose;
      }
    }
    return pass;
  }

  static TokenSpan state(const ByName<Tokens>& states, std::string_view name) {
    const auto found = states.find(name);
    return found == states.end() ? TokenSpan{} : found->second;
  }

  static std::optional<Blend> blend_of(const ByName<Tokens>& states) {
    const TokenSpan factors = state(states, "blend");
    const TokenSpan operations = state(states, "blendop");
    const TokenSpan mask = state(states, "colormask");
    if (factors.size() < 2 && mask.empty()) return std::nullopt;
    Blend blend;
    if (factors.size() >= 2) {
      blend.color = {blend_factor(factors[0]), blend_factor(factors[1])};
      blend.alpha = {blend_factor(factors[factors.size() - 2]), blend_factor(factors.back())};
      if (!operations.empty()) {
        blend.color.operation = blend_operation(operations.front());
        blend.alpha.operation = blend_operation(operations.back());
      }
    }
    if (!mask.empty()) {
      if (mask[0].text.starts_with('['))
        throw refusal(mask[0].place, "{} has no default", mask[0].text);
      // In Unity's enum, red is 8 and alpha is 1.
      const auto bits =
          static_cast<int>(std::clamp(parse_number(mask[0].text).value_or(0), 0.0, 15.0));
      for (size_t i = 0; i < blend.mask.size(); ++i) {
        blend.mask[i] = lowercase(mask[0].text).contains("rgba"[i]) || (bits & (8 >> i)) != 0;
      }
    }
    return blend;
  }

  Tokens outline_;
  std::vector<Block> blocks_;
  ShaderLab result_;
};

}  // namespace

std::optional<std::string> shaderlab_name(std::string_view text) {
  const Tokens tokens = lex(text, "");
  if (!token_at(tokens, 0).spells("shader") || token_at(tokens, 1).kind != Token::Kind::string) {
    return std::nullopt;
  }
  return tokens[1].unquoted();
}

ShaderLab parse_shaderlab(const SourceFile& file) { return Parser(file).run(); }

}  // namespace pixref::gpu::dialects::hlsl
