#include "gpu/dialects/hlsl/declarations.h"

#include <algorithm>
#include <cctype>

#include "core/text.h"

namespace pixref::gpu::dialects::hlsl {
namespace {

using Kind = Declaration::Kind;

bool is_modifier(const Token& token) {
  return token.is_any(
      {"static",   "const",  "uniform", "extern",    "shared",          "groupshared",
       "volatile", "inline", "precise", "row_major", "column_major",    "in",
       "out",      "inout",  "linear",  "centroid",  "nointerpolation", "noperspective",
       "sample",   "unorm",  "snorm",   "triangle",  "point",           "line"});
}

void use_full_precision(Tokens& tokens) {
  for (size_t i = 0; i < tokens.size(); ++i) {
    Token& token = tokens[i];
    if (!token.is_word()) continue;
    if (token == "unsigned" && token_at(tokens, i + 1).text.starts_with("int")) {
      tokens[i + 1].text.insert(0, "u");
      token.kind = Token::Kind::end;
    } else if (const auto shape = shape_of(token.text)) {
      token.text = shape->name();
    }
  }
  std::erase_if(tokens, [](const Token& token) { return token.kind == Token::Kind::end; });
}

/// Skips a template's arguments, or the annotations that effect editors read.
void skip_angle_brackets(Cursor& cursor) {
  if (!cursor.accept("<")) return;
  cursor.until({">"});
  cursor.expect(">");
}

States parse_states(TokenSpan block) {
  States states;
  for (const TokenSpan statement : split_list(block, ";")) {
    if (statement.empty()) continue;
    Cursor cursor(statement);
    State& state = states[lowercase(cursor.word("the name of a state").text)];
    state = {{}, statement[0].place};
    if (cursor.peek() == "(") {
      append(state.value, cursor.group("("));
      continue;
    }
    if (cursor.peek() == "[") cursor.group("[");
    cursor.expect("=");
    TokenSpan value = cursor.until({});
    if (value.size() > 2 && value.front().is_any({"<", "("}) && value.back().is_any({">", ")"})) {
      value = value.subspan(1, value.size() - 2);
    }
    if (value.empty()) throw cursor.expected("a value");
    append(state.value, value);
  }
  return states;
}

Technique parse_technique(Cursor& cursor) {
  Technique technique{.place = cursor.take().place};
  if (cursor.peek().is_word()) technique.name = cursor.take().text;
  skip_angle_brackets(cursor);
  for (Cursor body(cursor.group("{")); !body.done();) {
    if (body.accept(";")) continue;
    if (!body.peek().spells("pass")) throw body.expected("'pass'");
    Technique::Pass pass{.place = body.take().place};
    if (body.peek().is_word()) pass.name = body.take().text;
    skip_angle_brackets(body);
    pass.states = parse_states(body.group("{"));
    technique.passes.push_back(std::move(pass));
  }
  return technique;
}

Variable parse_type(Cursor& cursor) {
  Variable variable;
  while (cursor.peek() == "[") cursor.group("[");
  while (is_modifier(cursor.peek())) variable.modifiers.push_back(cursor.take().text);
  cursor.accept("struct");
  const size_t start = cursor.position();
  variable.type = cursor.word("a type").text;
  skip_angle_brackets(cursor);
  append(variable.full_type, cursor.since(start));
  if (variable.full_type.size() == 1 && variable.type == "matrix") variable.type = "float4x4";
  if (variable.full_type.size() == 1 && variable.type == "vector") variable.type = "float4";
  while (cursor.peek().is_any({"const", "in", "out", "inout"})) {
    variable.modifiers.push_back(cursor.take().text);
  }
  return variable;
}

void parse_semantics(Cursor& cursor, Variable& variable) {
  while (cursor.accept(":")) {
    const Token& name = cursor.word("a semantic");
    if (cursor.peek() != "(") {
      variable.semantic = name.text;
      for (char& c : variable.semantic) c = static_cast<char>(std::toupper(c));
    } else if (const TokenSpan inside = cursor.group("("); name == "register" && !inside.empty()) {
      variable.slot = lowercase(inside.back().text);
    }
  }
}

/// A name and all that follows it, given its type.
Variable parse_declarator(Cursor& cursor, Variable variable) {
  variable.place = cursor.place();
  variable.name = cursor.word("a name").text;
  const size_t start = cursor.position();
  while (cursor.peek() == "[") cursor.group("[");
  append(variable.dimensions, cursor.since(start));
  parse_semantics(cursor, variable);
  skip_angle_brackets(cursor);
  parse_semantics(cursor, variable);
  const bool assigned = cursor.accept("=");
  if (cursor.accept("sampler_state") || (!assigned && cursor.peek() == "{")) {
    variable.states = parse_states(cursor.group("{"));
  } else if (assigned) {
    append(variable.initialiser, cursor.until({",", ";"}));
    if (variable.initialiser.empty()) throw cursor.expected("a value");
  }
  return variable;
}

std::vector<Variable> parse_declarators(Cursor& cursor, const Variable& type) {
  std::vector<Variable> variables;
  do {
    variables.push_back(parse_declarator(cursor, type));
  } while (cursor.accept(","));
  // MonoGame lets a block of states go without its semicolon.
  if (variables.back().states.empty()) cursor.expect(";");
  return variables;
}

/// From its name on. `start` is where its type began.
Declaration parse_function(Cursor& cursor, const Variable& type, size_t start) {
  Declaration function{type, Kind::function};
  function.place = cursor.place();
  function.name = cursor.word("a name").text;
  for (Cursor list(cursor.group("(")); !list.done() && list.peek() != "void";) {
    Variable parameter = parse_type(list);
    const bool named = !list.done() && list.peek() != ",";
    function.fields.push_back(named ? parse_declarator(list, parameter) : parameter);
    if (!list.done()) list.expect(",");
  }
  parse_semantics(cursor, function);
  if (!cursor.accept(";")) cursor.group("{");
  append(function.tokens, cursor.since(start));
  return function;
}

Declaration parse_structure(Cursor& cursor) {
  const size_t start = cursor.position();
  cursor.take();
  Declaration structure{{.place = cursor.place()}, Kind::structure};
  structure.name = cursor.word("the structure's name").text;
  for (Cursor body(cursor.group("{")); !body.done();) {
    if (body.accept(";")) continue;
    const size_t member = body.position();
    const Variable type = parse_type(body);
    if (body.peek(1) == "(") {
      parse_function(body, type, member);
      continue;
    }
    for (Variable& field : parse_declarators(body, type)) {
      structure.fields.push_back(std::move(field));
    }
  }
  append(structure.tokens, cursor.since(start));
  append(structure.tokens, lex_at(";", structure.place));
  return structure;
}

void parse_declaration(Cursor& cursor, const std::string& buffer, Program& program) {
  const Kind kind = cursor.accept("typedef") ? Kind::alias : Kind::variable;
  while (cursor.peek() == "[") cursor.group("[");
  const size_t start = cursor.position();
  Variable type;
  if (cursor.peek() == "struct" && cursor.peek(2) == "{") {
    const Declaration& structure = program.declarations.emplace_back(parse_structure(cursor));
    if (cursor.accept(";")) return;
    if (cursor.peek(1).is_word()) throw cursor.expected("';'");
    type = {.type = structure.name, .full_type = lex_at(structure.name, structure.place)};
  } else {
    type = parse_type(cursor);
  }
  type.buffer = buffer;
  if (cursor.peek(1) == "(") {
    program.declarations.push_back(parse_function(cursor, type, start));
    return;
  }
  for (Variable& variable : parse_declarators(cursor, type)) {
    program.declarations.push_back({std::move(variable), kind});
  }
}

void parse_buffer(Cursor& cursor, Program& program) {
  cursor.take();
  Variable buffer{.name = cursor.word("the buffer's name").text};
  parse_semantics(cursor, buffer);
  for (Cursor body(cursor.group("{")); !body.done();) {
    if (!body.accept(";")) parse_declaration(body, buffer.name, program);
  }
}

}  // namespace

bool Variable::is(std::string_view modifier) const {
  return std::ranges::find(modifiers, modifier) != modifiers.end();
}

bool Variable::is_sampler() const { return lowercase(type).starts_with("sampler"); }
bool Variable::is_texture() const { return lowercase(type).starts_with("texture"); }

const Declaration* Program::find(std::string_view name, Declaration::Kind kind) const {
  const auto found = std::find_if(declarations.rbegin(), declarations.rend(), [&](const auto& one) {
    return one.kind == kind && one.name == name;
  });
  return found == declarations.rend() ? nullptr : &*found;
}

Program parse_program(Tokens tokens) {
  use_full_precision(tokens);
  Program program;
  for (Cursor cursor(tokens); !cursor.done();) {
    if (cursor.accept(";")) continue;
    const Token& first = cursor.peek();
    if (first.spells("technique") || first.spells("technique10") || first.spells("technique11")) {
      program.techniques.push_back(parse_technique(cursor));
    } else if (first.is_any({"cbuffer", "tbuffer"})) {
      parse_buffer(cursor, program);
    } else if (first.is_any({"namespace", "class", "interface", "template"}) ||
               (first == "struct" && cursor.peek(2) == ":")) {
      throw refusal(first.place,
                    "namespaces, classes, templates and inheritance are not supported");
    } else if (first.is_word() && cursor.peek(1) == "(") {
      throw refusal(first.place, "'{}' is used like a macro, but no file that was read defines it",
                    first.text);
    } else {
      parse_declaration(cursor, "", program);
    }
  }
  return program;
}

}  // namespace pixref::gpu::dialects::hlsl
