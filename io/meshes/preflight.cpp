#include "io/meshes/preflight.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <vector>

#include "core/error.h"
#include "core/text.h"
#include "io/mesh_file.h"

namespace pixref::io {
namespace {

/// The words of each line of a text file, without its comment.
class Lines {
 public:
  explicit Lines(std::istream& stream) : stream_(stream) {}

  bool next() {
    if (!std::getline(stream_, line_)) return false;
    if (++number_ == 1 && line_.starts_with("\xEF\xBB\xBF")) line_.erase(0, 3);
    for (std::string more; trim(line_).ends_with('\\') && !trim(line_).starts_with('#') &&
                           std::getline(stream_, more);
         ++number_) {
      line_.replace(line_.rfind('\\'), std::string::npos, " " + more);
    }
    if (line_.contains('\0')) fail("holds binary data; the file is damaged, or not saved as UTF-8");
    words_.clear();
    const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\r'; };
    const auto end = std::ranges::find(line_, '#');
    for (auto at = line_.begin(); (at = std::find_if_not(at, end, is_space)) != end;) {
      const auto start = std::exchange(at, std::find_if(at, end, is_space));
      words_.emplace_back(start, at);
    }
    return true;
  }

  std::string_view keyword() const { return words_.empty() ? "" : words_.front(); }
  std::span<const std::string_view> arguments() const { return std::span(words_).subspan(1); }

  void require_numbers(size_t count) const {
    const auto is_number = [](std::string_view word) { return parse_number(word).has_value(); };
    if (arguments().size() < count || !std::ranges::all_of(arguments().first(count), is_number)) {
      fail(formatted("should have {} finite numbers after '{}'", count, keyword()));
    }
  }

  [[noreturn]] void fail(std::string_view problem) const {
    throw InputError("line {} {}", number_, problem);
  }

 private:
  std::istream& stream_;
  std::string line_;
  std::vector<std::string_view> words_;
  int64_t number_ = 0;
};

/// assimp skips a vertex that it cannot read, which shifts every later index.
void check_obj(std::istream& stream) {
  uint64_t triangles = 0;
  for (Lines lines(stream); lines.next();) {
    if (lines.keyword() == "v") lines.require_numbers(3);
    if (lines.keyword() != "f") continue;
    const auto corners = lines.arguments();
    if (corners.size() < 3 || (corners.back().ends_with('/') && !corners.front().ends_with('/')) ||
        corners.front().contains('/') != corners.back().contains('/')) {
      lines.fail("has an incomplete face; the file is damaged or cut short");
    }
    check_triangle_count(triangles += corners.size() - 2);
  }
}

/// assimp keeps the facets that come before the cut.
void check_text_stl(std::istream& stream) {
  uint64_t vertices = 0;
  bool open = false;
  for (Lines lines(stream); lines.next();) {
    if (lines.keyword() == "vertex") {
      lines.require_numbers(3);
      check_triangle_count(++vertices / 3);
    }
    if (!lines.keyword().empty()) open = !lines.keyword().starts_with("endsolid");
  }
  if (open) throw InputError("it does not end with 'endsolid'; the file is cut short");
}

/// A binary file is 80 bytes of anything, a count, and 50 bytes for each triangle.
void check_stl(std::istream& stream, uintmax_t bytes) {
  std::array<char, 84> header{};
  stream.read(header.data(), header.size());
  const std::string_view start(header.data(), stream.gcount());
  uint64_t triangles = 0;
  for (int i = 83; i >= 80; --i) triangles = triangles << 8 | static_cast<uint8_t>(header[i]);
  const uint64_t expected = header.size() + 50 * triangles;
  if (bytes != expected && start.contains("solid") && !start.contains('\0')) {
    stream.clear();
    return check_text_stl(stream.seekg(0));
  }
  if (bytes != expected) {
    throw InputError("its {} triangles need {} bytes, but it has {}; it is damaged or cut short",
                     triangles, expected, bytes);
  }
  check_triangle_count(triangles);
}

}  // namespace

std::string extension_of(const std::filesystem::path& path) {
  return lowercase(path.extension().string());
}

void check_triangle_count(uint64_t triangles) {
  if (triangles > kMaxTriangles) {
    throw InputError("it has more than {} triangles, which is the limit", kMaxTriangles);
  }
}

void preflight(const std::filesystem::path& path) {
  std::error_code error;
  const uintmax_t bytes = std::filesystem::file_size(path, error);
  if (error) throw InputError("{}", error.message());
  if (bytes == 0) throw InputError("the file is empty");
  if (bytes > kMaxMeshFileBytes) {
    throw InputError("it is larger than {} GiB, which is the limit", kMaxMeshFileBytes >> 30);
  }
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw InputError("{}", std::generic_category().message(errno));
  if (extension_of(path) == ".obj") check_obj(stream);
  if (extension_of(path) == ".stl") check_stl(stream, bytes);
}

}  // namespace pixref::io
