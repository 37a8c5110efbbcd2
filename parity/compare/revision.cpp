#include "parity/compare/revision.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <vector>

#include "core/error.h"
#include "core/text.h"
#include "gpu/dialects/dialect.h"

namespace pixref::parity {
namespace {

namespace fs = std::filesystem;

constexpr int kMostLinks = 16;

InputError cannot_run(int error) {
  return InputError("cannot run git: {}", std::generic_category().message(error));
}

/// A file in memory, for a child to write to.
class Capture {
 public:
  Capture() : descriptor_(memfd_create("git", MFD_CLOEXEC)) {
    if (descriptor_ < 0) throw cannot_run(errno);
  }
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture() { close(descriptor_); }

  int descriptor() const { return descriptor_; }
  std::string text() const {
    std::string text(lseek(descriptor_, 0, SEEK_END), '\0');
    if (pread(descriptor_, text.data(), text.size(), 0) != std::ssize(text))
      throw cannot_run(errno);
    return text;
  }

 private:
  int descriptor_;
};

struct Reply {
  bool succeeded;
  std::string output;
  std::string errors;

  std::string required() && {
    if (!succeeded) throw InputError("git: {}", trim(errors));
    return std::move(output);
  }
};

Reply git(const fs::path& folder, std::vector<std::string> words) {
  words.insert(words.begin(), {"git", "-C", folder.string()});
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  // A hook sets these for its own folder, and they would override -C.
  std::vector<char*> environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name = split(*entry, '=').front();
    if (name != "GIT_DIR" && name != "GIT_WORK_TREE") environment.push_back(*entry);
  }
  environment.push_back(nullptr);

  const Capture output;
  const Capture errors;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, "git", &actions, nullptr, arguments.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw cannot_run(error);
  int status = 0;
  if (waitpid(child, &status, 0) < 0) throw cannot_run(errno);
  return {status == 0, output.text(), errors.text()};
}

std::string without_newline(std::string line) {
  if (line.ends_with('\n')) line.pop_back();
  return line;
}

/// The hash of what `name` names. Only this is given to git afterwards.
std::string resolve(const fs::path& root, const std::string& name) {
  const Reply reply =
      git(root, {"rev-parse", "--verify", "--quiet", "--end-of-options", name + "^{commit}"});
  std::string hash = without_newline(reply.output);
  if (!reply.succeeded || hash.find_first_not_of("0123456789abcdef") != std::string::npos) {
    throw InputError("the repository {} has no such revision", root.string());
  }
  return hash;
}

bool is_outside(const fs::path& relative) { return relative.empty() || *relative.begin() == ".."; }

}  // namespace

Revision::Revision(const fs::path& folder, const std::string& name)
    : root_(without_newline(git(folder, {"rev-parse", "--show-toplevel"}).required())) {
  const std::string listing = git(root_, {"ls-tree", "-r", "-z", resolve(root_, name)}).required();
  for (const std::string& line : split(listing, '\0')) {  // "MODE TYPE OBJECT\tPATH"
    const size_t tab = line.find('\t');
    if (tab == std::string::npos) continue;
    const std::vector<std::string> fields = split(line.substr(0, tab), ' ');
    entries_[line.substr(tab + 1)] = {fields.front(), fields.back()};
  }
}

fs::path Revision::relative(const fs::path& path) const {
  std::error_code error;
  const fs::path whole = fs::absolute(path, error);
  fs::path plain = whole.lexically_normal().lexically_relative(root_);
  if (!is_outside(plain)) return plain;
  // The way to the repository may lead through a link.
  return fs::weakly_canonical(whole, error).lexically_relative(root_);
}

std::optional<std::string> Revision::find(const fs::path& relative, int links) {
  fs::path head;
  for (const fs::path& part : relative) {
    head /= part;
    const auto found = entries_.find(head.string());
    if (found == entries_.end()) continue;
    const auto& [mode, object] = found->second;
    if (mode == "160000") {
      std::unique_ptr<Revision>& submodule = submodules_[head.string()];
      if (!submodule) submodule = std::make_unique<Revision>(root_ / head, object);
      return submodule->committed(root_ / relative);
    }
    if (!blobs_.contains(object)) {
      blobs_[object] = git(root_, {"cat-file", "blob", object}).required();
    }
    if (mode != "120000") return head == relative ? std::optional(blobs_[object]) : std::nullopt;
    if (links == kMostLinks) return std::nullopt;
    fs::path target = root_ / head.parent_path() / blobs_[object];
    if (head != relative) target /= relative.lexically_relative(head);
    const fs::path next = this->relative(target);
    return is_outside(next) ? gpu::dialects::ReadOptions().bytes(target) : find(next, links + 1);
  }
  return std::nullopt;
}

std::optional<std::string> Revision::committed(const fs::path& path) {
  return find(relative(path), 0);
}

std::optional<std::string> Revision::read(const fs::path& path) {
  if (auto bytes = committed(path)) return bytes;
  auto bytes = gpu::dialects::ReadOptions().bytes(path);
  const fs::path inside = relative(path);
  if (!bytes || is_outside(inside)) return bytes;
  const bool ignored = git(root_, {"check-ignore", "--quiet", "--", root_ / inside}).succeeded;
  return ignored ? bytes : std::nullopt;
}

}  // namespace pixref::parity
