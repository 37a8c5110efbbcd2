#include "parity/lessons/markup.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "core/error.h"
#include "core/text.h"

namespace pixref::parity::lessons {
namespace {

bool is_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_keyword(std::string_view word) {
  constexpr std::array<std::string_view, 31> kKeywords = {
      "auto", "bool", "case", "const",     "constexpr", "double", "else",   "float",
      "for",  "if",   "in",   "inline",    "int",       "ivec2",  "ivec4",  "layout",
      "mat3", "mat4", "out",  "sampler2D", "return",    "struct", "switch", "uniform",
      "vec2", "vec3", "vec4", "void",      "while",     "true",   "false"};
  return std::ranges::count(kKeywords, word) > 0;
}

std::string highlighted(std::string_view line) {
  std::string html;
  while (!line.empty()) {
    if (line.starts_with("//")) return html + tag("span.comment", escape_markup(line));
    const bool numeric = is_digit(line.front());
    const auto goes_on = [&](char c) { return is_word(c) || (numeric && c == '.'); };
    const size_t length = std::ranges::find_if_not(line, goes_on) - line.begin();
    const std::string_view token = line.substr(0, std::max<size_t>(length, 1));
    if (numeric || is_keyword(token)) {
      html += tag(numeric ? "span.number" : "span.keyword", token);
    } else {
      html += escape_markup(token);
    }
    line.remove_prefix(token.size());
  }
  return html;
}

}  // namespace

std::string tag(std::string_view selector, Pairs attributes, std::string_view html) {
  const size_t dot = selector.find('.');
  const std::string_view name = selector.substr(0, dot);
  std::string element = formatted("<{}", name);
  if (dot != selector.npos) element += formatted(" class=\"{}\"", selector.substr(dot + 1));
  for (const auto& [key, value] : attributes) {
    element += formatted(" {}=\"{}\"", key, escape_markup(value));
  }
  element += '>';
  if (name == "img" || name == "input") return element;
  return element.append(html).append("</").append(name).append(">");
}

std::string tag(std::string_view selector, std::string_view html) {
  return tag(selector, {}, html);
}

std::string fill(std::string_view pattern, Pairs html) {
  std::string page;
  for (size_t open = pattern.find("{{"); open != pattern.npos; open = pattern.find("{{")) {
    const size_t close = pattern.find("}}", open);
    const std::string_view name = pattern.substr(open + 2, close - open - 2);
    const auto* found = std::ranges::find(html, name, &Pairs::value_type::first);
    if (found == html.end()) throw Error(formatted("a page has the unknown slot '{}'", name));
    page.append(pattern.substr(0, open)).append(found->second);
    pattern.remove_prefix(close + 2);
  }
  return page.append(pattern);
}

std::string phrase(std::string_view text) {
  std::string html;
  bool bold = false;
  for (int index = 0; const std::string& piece : split(escape_markup(text), '`')) {
    if (index++ % 2 == 1) {
      html += tag("code", piece);
      continue;
    }
    std::string_view rest = piece;
    for (size_t at = rest.find("**"); at != rest.npos; at = rest.find("**")) {
      html.append(rest.substr(0, at)).append(bold ? "</strong>" : "<strong>");
      bold = !bold;
      rest.remove_prefix(at + 2);
    }
    html += rest;
  }
  return html;
}

std::string prose(std::span<const std::string> lines) {
  if (lines.empty()) return "";
  const std::string mark = lines.front().substr(0, 2);
  const bool marked = mark == "- " || mark == "> ";
  std::vector<std::string> items;
  for (const std::string& line : lines) {
    if (items.empty() || (marked && line.starts_with(mark))) {
      items.push_back(marked ? line.substr(2) : line);
    } else {
      items.back().append(" ").append(trim(line));
    }
  }
  std::string html;
  for (const std::string& item : items) html += tag(mark == "- " ? "li" : "p", phrase(item));
  return marked ? tag(mark == "- " ? "ul" : "div.formula", html) : html;
}

std::string listing(std::string_view code) {
  std::string html;
  for (const std::string& line : split(trim(code), '\n')) {
    // The indentation is a style, so that a line which wraps can hang beneath it.
    const size_t indent = std::min(line.find_first_not_of(' '), line.size());
    html +=
        tag("span.line", {{"style", formatted("--indent:{}ch", indent)}}, highlighted(line) + "\n");
  }
  return tag("pre", tag("code", html));
}

std::string number(double value) { return formatted("{:.5g}", value); }

}  // namespace pixref::parity::lessons
