#pragma once

// Include this only where TOML is read: the library is slow to compile.

#include <toml++/toml.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace pixref::gpu {

/// Reads one TOML file strictly: an unknown key or a wrong type is an InputError with its line.
class TomlReader {
 public:
  explicit TomlReader(std::filesystem::path path) : path_(std::move(path)) {}

  toml::table parse(std::string_view text) const;

  /// "file:line".
  std::string place(const toml::node& node) const;
  [[noreturn]] void fail(const toml::node& node, std::string_view what) const;
  void allow_only(const toml::table& table, const std::vector<std::string>& keys) const;

  /// A string of one line.
  std::string text(const toml::node& node) const;
  /// The index of the string among `words`.
  size_t choice(const toml::node& node, const std::vector<std::string>& words) const;
  int whole(const toml::node& node, int least, int most) const;
  const toml::array& array(const toml::node& node) const;
  const toml::table& table(const toml::node& node) const;
  /// A number, a boolean, a string or an array of them, as `-u` takes it.
  std::string expression(const toml::node& node) const;
  /// A path that the file gives, from the current folder.
  std::filesystem::path beside(std::string_view path) const;

 protected:
  std::filesystem::path path_;
};

}  // namespace pixref::gpu
