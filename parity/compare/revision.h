#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

namespace pixref::parity {

/// Files as they were at a git revision. It runs `git`, with no shell, and changes nothing.
class Revision {
 public:
  /// `name` in the repository that holds `folder`. Throws InputError.
  Revision(const std::filesystem::path& folder, const std::string& name);

  /// The file that had this path, if the revision has one. Submodules and links are followed.
  std::optional<std::string> committed(const std::filesystem::path& path);
  /// The same, or else the file on disk if git could not have it: one that is ignored, or outside
  /// the repository.
  std::optional<std::string> read(const std::filesystem::path& path);

 private:
  struct Entry {
    std::string mode;
    std::string object;
  };

  std::optional<std::string> find(const std::filesystem::path& relative, int links);
  std::filesystem::path relative(const std::filesystem::path& path) const;

  std::filesystem::path root_;
  std::map<std::string, Entry> entries_;
  std::map<std::string, std::string> blobs_;
  std::map<std::string, std::unique_ptr<Revision>> submodules_;
};

}  // namespace pixref::parity
