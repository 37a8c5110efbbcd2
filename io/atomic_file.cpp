#include "io/atomic_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <string>
#include <system_error>
#include <tuple>
#include <utility>

#include "core/error.h"

namespace pixref::io {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kNewFileMode = 0666;
constexpr const char* kOpenFiles = "/proc/self/fd/";

/// Unlike fs::canonical, this also follows a link to a file that does not exist yet.
fs::path follow_links(fs::path path) {
  for (;;) {
    std::error_code not_a_link;
    const fs::path next = fs::read_symlink(path, not_a_link);
    if (not_a_link) return path;
    path = path.parent_path() / next;
  }
}

}  // namespace

AtomicFile::AtomicFile(fs::path path) : path_(std::move(path)) {
  struct stat old{};
  const bool exists = stat(path_.c_str(), &old) == 0;
  check(exists || errno == ENOENT);  // Also refuses a loop of links.
  if (exists && !S_ISREG(old.st_mode)) {
    draft_ = Draft::in_place;
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
    check(descriptor_ >= 0);
    return;
  }
  check(!exists || access(path_.c_str(), W_OK) == 0);

  target_ = follow_links(path_);
  const fs::path folder = target_.parent_path() / ".";
  uint64_t random = 0;
  check(getentropy(&random, sizeof random) == 0);
  temporary_ = folder / formatted(".pixref-{:016x}", random);

  // An unnamed file vanishes however the process ends. NFS and FAT have none.
  const mode_t mode = exists ? old.st_mode & ACCESSPERMS : kNewFileMode;
  if (access(kOpenFiles, F_OK) == 0) {
    descriptor_ = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
  }
  if (descriptor_ < 0) {
    draft_ = Draft::named;
    descriptor_ = open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
    check(descriptor_ >= 0);
  }
  if (exists) {
    // Both may be refused: only root gives files away, and FAT has no modes.
    std::ignore = fchown(descriptor_, old.st_uid, old.st_gid);
    std::ignore = fchmod(descriptor_, mode);
  }
}

AtomicFile::~AtomicFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (draft_ == Draft::named) unlink(temporary_.c_str());
}

void AtomicFile::check(bool succeeded) const {
  if (succeeded) return;
  const std::string reason = std::generic_category().message(errno);
  throw InputError("cannot write {}: {}", path_.string(), reason);
}

void AtomicFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    check(written >= 0 || errno == EINTR);
    if (written > 0) bytes.remove_prefix(written);
  }
}

void AtomicFile::seek(size_t offset) {
  check(lseek(descriptor_, static_cast<off_t>(offset), SEEK_SET) >= 0);
}

void AtomicFile::commit() {
  if (draft_ == Draft::unnamed) {
    // A link cannot replace a file, so the draft has a name of its own for an instant.
    const std::string self = kOpenFiles + std::to_string(descriptor_);
    check(linkat(AT_FDCWD, self.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) == 0);
    draft_ = Draft::named;
  }
  check(close(std::exchange(descriptor_, -1)) == 0);
  if (draft_ == Draft::named) check(std::rename(temporary_.c_str(), target_.c_str()) == 0);
  draft_ = Draft::in_place;
}

void write_file(const fs::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace pixref::io
