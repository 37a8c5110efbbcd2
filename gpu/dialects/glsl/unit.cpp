#include "gpu/dialects/glsl/unit.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "core/formatted.h"

namespace pixref::gpu::dialects::glsl {
namespace {

using Span = std::span<const Token>;

bool is_qualifier(const Token& token) {
  return is_one_of(token.text,
                   {"attribute", "varying",   "uniform",       "buffer",   "shared",   "in",
                    "out",       "const",     "flat",          "smooth",   "centroid", "sample",
                    "invariant", "precise",   "noperspective", "lowp",     "mediump",  "highp",
                    "readonly",  "writeonly", "coherent",      "volatile", "restrict", "layout"});
}

Tokens copy(Span tokens) { return {tokens.begin(), tokens.end()}; }

/// Takes a bracketed run off the front, brackets and all.
Span take_bracketed(Span& rest) {
  const Span taken = rest.first(std::min(rest.size(), closing_bracket(rest, 0) + 1));
  rest = rest.subspan(taken.size());
  return taken;
}

bool starts_with(Span tokens, std::string_view text) {
  return !tokens.empty() && tokens[0] == text;
}

std::string take_array(Span& rest) {
  std::string array;
  while (starts_with(rest, "[")) array += to_text(take_bracketed(rest));
  return array;
}

std::vector<Declarator> parse_declarators(Span rest, const std::string& type_array) {
  std::vector<Declarator> names;
  if (!rest.empty() && rest.back() == ";") rest = rest.first(rest.size() - 1);
  // Hints have commas of their own, and follow a single name.
  const auto mark = std::ranges::find_if(rest, [](const Token& t) { return t == ":" || t == "="; });
  const bool hinted = mark != rest.end() && *mark == ":";
  for (Span piece : hinted ? std::vector{rest} : split_at_commas(rest)) {
    if (piece.empty() || piece[0].kind != Token::Kind::word) continue;
    Declarator& name = names.emplace_back(Declarator{piece[0]});
    piece = piece.subspan(1);
    name.array = take_array(piece) + type_array;
    const auto equals = std::ranges::find(piece, "=", &Token::text);
    if (starts_with(piece, ":")) name.hints.assign(piece.begin() + 1, equals);
    if (equals != piece.end()) name.initializer.assign(equals + 1, piece.end());
  }
  return names;
}

std::vector<Item> split_items(Span tokens) {
  std::vector<Item> items;
  size_t start = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    bool ends = tokens[i] == ";" || (i == start && tokens[i].kind == Token::Kind::directive);
    if (tokens[i] == "{") {
      ends = i > start && tokens[i - 1] == ")";
      i = std::min(closing_bracket(tokens, i), tokens.size() - 1);
    }
    if (!ends && i + 1 < tokens.size()) continue;
    // GLSL ES and early GLSL refuse a stray semicolon, but browsers and most drivers do not.
    if (i > start || tokens[i] != ";")
      items.emplace_back(copy(tokens.subspan(start, i + 1 - start)));
    start = i + 1;
  }
  return items;
}

void collect_words(const Item& item, std::set<std::string>& words) {
  for (size_t i = 0; i < item.tokens.size(); ++i) {
    if (i == 0 || item.tokens[i - 1] != ".") words.insert(item.tokens[i].text);
  }
}

bool declares_any(const Item& item, const std::set<std::string>& words) {
  return std::ranges::any_of(
      item.names, [&](const Declarator& name) { return words.contains(name.name.text); });
}

}  // namespace

Item::Item(Tokens all) : tokens(std::move(all)) {
  Span rest = tokens;
  if (starts_with(rest, "precision")) {
    kind = Kind::precision;
    return;
  }
  while (!rest.empty() && is_qualifier(rest[0])) {
    rest = rest.subspan(1);
    if (starts_with(rest, "(")) take_bracketed(rest);
  }
  qualifiers = copy(Span(tokens).first(tokens.size() - rest.size()));
  if (rest.size() < 2 || rest[0].kind != Token::Kind::word) return;
  type = rest[0];
  rest = rest.subspan(1);

  if (type == "struct") {
    const Token name = rest[0];
    if (name != "{") rest = rest.subspan(1);
    take_bracketed(rest);
    names = parse_declarators(rest, "");
    names.push_back({name});
  } else if (starts_with(rest, "{")) {
    kind = Kind::block;
    const Span body = take_bracketed(rest);
    const auto is_brace = [](const Token& token) { return token == "{"; };
    if (body.size() > 2 && std::ranges::count_if(body, is_brace) == 1) {
      members = split_items(body.subspan(1, body.size() - 2));
    }
    names = parse_declarators(rest, "");
  } else {
    const std::string array = take_array(rest);
    const bool function = rest.size() > 1 && rest[1] == "(";
    names = parse_declarators(function ? rest.first(1) : rest, array);
    if (!names.empty()) kind = function ? Kind::function : Kind::variables;
  }
}

void Item::rewrite() {
  tokens = qualifiers;
  const auto add = [&](const Tokens& more) {
    tokens.insert(tokens.end(), more.begin(), more.end());
  };
  tokens.push_back(type);
  for (const Declarator& name : names) {
    tokens.push_back(name.name);
    add(tokenize(name.array + (name.initializer.empty() ? "" : "=")));
    add(name.initializer);
    add(tokenize(&name == &names.back() ? ";" : ","));
  }
}

Unit::Unit(std::span<const Token> tokens) : items(split_items(tokens)) {}

int Unit::uses(std::string_view word) const {
  int count = 0;
  for (const Item& item : items) {
    for (size_t i = 0; i < item.tokens.size(); ++i) {
      if (item.tokens[i] == word && (i == 0 || item.tokens[i - 1] != ".")) ++count;
    }
  }
  return count;
}

int Unit::count_runs(std::initializer_list<std::string_view> run) const {
  int count = 0;
  for (const Item& item : items) {
    for (size_t i = 0; i + run.size() <= item.tokens.size(); ++i) {
      if (std::ranges::equal(Span(item.tokens).subspan(i, run.size()), run, {}, &Token::text))
        ++count;
    }
  }
  return count;
}

const Token* Unit::find_use(std::string_view word) const {
  for (const Item& item : items) {
    const auto found = std::ranges::find(item.tokens, word, &Token::text);
    if (found != item.tokens.end()) return &*found;
  }
  return nullptr;
}

const Item* Unit::find(std::string_view name) const {
  const std::set<std::string> wanted = {std::string(name)};
  const auto found =
      std::ranges::find_if(items, [&](const Item& item) { return declares_any(item, wanted); });
  return found == items.end() ? nullptr : &*found;
}

void Unit::rename(std::string_view from, std::string_view to) {
  for (Item& item : items) {
    if (!mentions(item.tokens, {from})) continue;
    for (Token& token : item.tokens) {
      if (token == from) token.text = to;
    }
    item = Item(std::move(item.tokens));
  }
}

void Unit::insert_at_start(std::vector<Item> added) {
  const auto first = std::ranges::find_if(
      items, [](const Item& item) { return item.tokens[0].kind != Token::Kind::directive; });
  items.insert(first, std::move_iterator(added.begin()), std::move_iterator(added.end()));
}

void Unit::prepend(std::string_view code) { insert_at_start(split_items(tokenize(code))); }

void Unit::append(std::string_view code) {
  for (Item& item : split_items(tokenize(code))) items.push_back(std::move(item));
}

void Unit::supply(std::string_view prelude) {
  std::set<std::string> used;
  std::set<std::string> declared;
  for (const Item& item : items) {
    collect_words(item, used);
    for (const Declarator& name : item.names) declared.insert(name.name.text);
  }
  // Backwards, since an item can only need earlier ones.
  std::vector<Item> offered = split_items(tokenize(prelude));
  std::vector<Item> added;
  for (Item& item : std::views::reverse(offered)) {
    if (!declares_any(item, used) || declares_any(item, declared)) continue;
    collect_words(item, used);
    added.insert(added.begin(), std::move(item));
  }
  insert_at_start(std::move(added));
}

void Unit::wrap_main(std::string_view before, std::string_view after) {
  const std::string inner = formatted("pixref_main{}", items.size());
  rename("main", inner);
  append(formatted("void main() {{ {} {}(); {} }}", before, inner, after));
}

void Unit::drop_unreachable() {
  std::set<std::string> reached = {"main"};
  for (size_t known = 0; known != reached.size();) {
    known = reached.size();
    for (const Item& item : std::views::reverse(items)) {
      if (item.kind != Item::Kind::function || declares_any(item, reached)) {
        collect_words(item, reached);
      }
    }
  }
  std::erase_if(items, [&](const Item& item) {
    return item.kind == Item::Kind::function && !declares_any(item, reached);
  });
}

Code Unit::code() const {
  Code code;
  for (const Item& item : items) code.append(to_code(item.tokens));
  return code;
}

}  // namespace pixref::gpu::dialects::glsl
