#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>

namespace pixref::io {

/// A file that takes the place of `path` at commit(), whole or not at all. Until then a failure, a
/// full disk or Ctrl-C leaves the old file as it was. Symbolic links are followed and permissions
/// kept. A device or a pipe is written directly. The folder must exist. Throws InputError.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  /// Moves the place of the next write.
  void seek(size_t offset);
  void commit();

 private:
  enum class Draft { unnamed, named, in_place };

  void check(bool succeeded) const;

  std::filesystem::path path_;
  std::filesystem::path target_;  ///< path_ with its links followed.
  std::filesystem::path temporary_;
  Draft draft_ = Draft::unnamed;
  int descriptor_ = -1;
};

/// Writes a whole AtomicFile.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace pixref::io
