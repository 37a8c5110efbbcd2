#pragma once

#include <algorithm>
#include <map>
#include <set>

#include "gpu/dialects/hlsl/tokens.h"

namespace pixref::gpu::dialects::hlsl {

/// Changes to a run of tokens, which are made all at once so that indices stay valid.
class Edits {
 public:
  explicit Edits(const Tokens& tokens) : tokens_(tokens) {}

  void insert(size_t before, TokenSpan tokens) { append(inserted_[before], tokens); }
  void insert(size_t before, std::string_view text) {
    insert(before, lex_at(text, tokens_[std::min(before, tokens_.size() - 1)].place));
  }
  void remove(size_t first, size_t last) {
    for (size_t i = first; i <= last; ++i) removed_.insert(i);
  }
  void replace(size_t index, std::string_view text) {
    insert(index, text);
    remove(index, index);
  }

  Tokens result() const {
    Tokens result;
    for (size_t i = 0; i <= tokens_.size(); ++i) {
      if (const auto found = inserted_.find(i); found != inserted_.end()) {
        append(result, found->second);
      }
      if (i < tokens_.size() && !removed_.contains(i)) result.push_back(tokens_[i]);
    }
    return result;
  }

 private:
  const Tokens& tokens_;
  std::map<size_t, Tokens> inserted_;
  std::set<size_t> removed_;
};

/// Calls `rule(tokens, index, edits)` for each token.
template <class Function>
Tokens rewrite(const Tokens& tokens, const Function& rule) {
  Edits edits(tokens);
  for (size_t i = 0; i < tokens.size(); ++i) rule(tokens, i, edits);
  return edits.result();
}

/// Whether the name at `index` follows a type.
inline bool is_declared_at(TokenSpan tokens, size_t index) {
  const Token& before = token_at(tokens, index - 1);
  return before.is_word() && !before.is_any({"return", "else", "do", "case"});
}

inline bool is_member_at(TokenSpan tokens, size_t index) {
  return token_at(tokens, index - 1) == ".";
}

}  // namespace pixref::gpu::dialects::hlsl
