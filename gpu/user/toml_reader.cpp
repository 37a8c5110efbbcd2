#include "gpu/user/toml_reader.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"

namespace pixref::gpu {
namespace {

constexpr std::string_view kBackslashAdvice =
    "a backslash starts an escape in \"...\"; write the path with / or in '...'";

bool has_control(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char c) { return c < ' '; });
}

}  // namespace

toml::table TomlReader::parse(std::string_view text) const {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw InputError("{}:{}: {}", path_.string(), error.source().begin.line, error.description());
  }
}

std::string TomlReader::place(const toml::node& node) const {
  return formatted("{}:{}", path_.string(), node.source().begin.line);
}

void TomlReader::fail(const toml::node& node, std::string_view what) const {
  throw InputError("{}: {}", place(node), what);
}

void TomlReader::allow_only(const toml::table& table, const std::vector<std::string>& keys) const {
  for (const auto& [key, node] : table) {
    if (std::ranges::find(keys, key.str()) != keys.end()) continue;
    fail(node, unknown_name("key", key.str(), keys).what());
  }
}

std::string TomlReader::text(const toml::node& node) const {
  if (!node.is_string()) fail(node, "this must be a string");
  if (has_control(node.as_string()->get())) fail(node, kBackslashAdvice);
  return node.as_string()->get();
}

size_t TomlReader::choice(const toml::node& node, const std::vector<std::string>& words) const {
  const auto found = std::ranges::find(words, text(node));
  if (found == words.end()) fail(node, unknown_name("value", text(node), words).what());
  return found - words.begin();
}

int TomlReader::whole(const toml::node& node, int least, int most) const {
  const std::optional<int> value = node.is_integer() ? node.value<int>() : std::nullopt;
  if (!value || *value < least || *value > most) {
    fail(node, formatted("this must be a whole number from {} to {}", least, most));
  }
  return *value;
}

const toml::array& TomlReader::array(const toml::node& node) const {
  if (!node.is_array()) fail(node, "this must be an array");
  return *node.as_array();
}

const toml::table& TomlReader::table(const toml::node& node) const {
  if (!node.is_table()) fail(node, "this must be a table");
  return *node.as_table();
}

std::string TomlReader::expression(const toml::node& node) const {
  if (node.is_boolean()) return node.as_boolean()->get() ? "true" : "false";
  if (node.is_integer()) return std::to_string(node.as_integer()->get());
  if (node.is_floating_point()) return formatted("{}", node.as_floating_point()->get());
  if (node.is_array()) {
    std::vector<std::string> pieces;
    for (const toml::node& element : *node.as_array()) pieces.push_back(expression(element));
    return join(pieces, ", ");
  }
  if (!node.is_string()) fail(node, "this must be a number, a boolean, a string or an array");
  std::string one_line = join(split(node.as_string()->get(), '\n'), " ");
  if (has_control(one_line)) fail(node, kBackslashAdvice);
  return one_line;
}

std::filesystem::path TomlReader::beside(std::string_view path) const {
  return (path_.parent_path() / path).lexically_normal();
}

}  // namespace pixref::gpu
