// Whether a block is compiled is asked of the dialect's own reader: an #error is planted in the
// block, and the shader is read again.

#include "parity/compare/coverage.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "gpu/user/script.h"

namespace pixref::parity {
namespace {

namespace fs = std::filesystem;
using gpu::dialects::ReadOptions;

/// The lines without comments. A continued line is joined, and empty lines keep the count.
std::vector<std::string> code_lines(std::string_view text) {
  std::vector<std::string> lines(1);
  size_t current = 0;
  for (size_t i = 0; i < text.size();) {
    const std::string_view rest = text.substr(i);
    size_t length = 1;
    if (rest.starts_with("//")) {
      length = std::min(rest.find('\n'), rest.size());
    } else if (rest.starts_with("/*")) {
      length = std::min(rest.find("*/", 2), rest.size()) + 2;
      lines[current] += ' ';
    } else if (rest.starts_with("\\\n")) {
      length = 2;
    } else if (rest[0] == '\n') {
      current = lines.size();
    } else {
      lines[current] += rest[0];
    }
    lines.resize(lines.size() + std::ranges::count(rest.substr(0, length), '\n'));
    i += length;
  }
  return lines;
}

/// Lines that are compiled together or not at all.
struct Block {
  fs::path file;
  size_t line;       ///< The first, from 0.
  std::string code;  ///< A hash of the conditions that lead to it, then its lines, without spaces.
};

class Scanner {
 public:
  explicit Scanner(const Coverage& version)
      : read_(version.variants.front().options.read),
        files_(version.files.begin(), version.files.end()) {
    // Scanning adds the files that are included only from blocks that were switched off.
    for (size_t i = 0; i < files_.size(); ++i) scan(fs::path(files_[i]), i >= version.files.size());
  }

  std::vector<Block> blocks;

 private:
  void scan(const fs::path& file, bool conditional) {
    std::vector<size_t> conditions(conditional ? 1 : 0);
    bool open = false;
    const std::vector<std::string> lines = code_lines(read_.open(file).text);
    for (size_t i = 0; i < lines.size(); ++i) {
      std::string code = lines[i];
      std::erase_if(code, [](unsigned char c) { return std::isspace(c) != 0; });
      if (code.empty()) continue;
      if (code.starts_with("#include")) follow(lines[i], file);
      const auto chained = [&] {
        const size_t outer = conditions.empty() ? 0 : conditions.back();
        return std::hash<std::string>()(std::to_string(outer) + code);
      };
      const bool was_open = std::exchange(open, false);
      if (code.starts_with("#if") || code == "CGPROGRAM" || code == "HLSLPROGRAM") {
        conditions.push_back(chained());
      } else if (conditions.empty()) {
        continue;
      } else if (code.starts_with("#el")) {
        conditions.back() = chained();
      } else if (code.starts_with("#endif") || code == "ENDCG" || code == "ENDHLSL") {
        conditions.pop_back();
      } else {
        if (!was_open) blocks.push_back({file, i, std::to_string(conditions.back()) + " "});
        blocks.back().code += code;
        open = true;
      }
    }
  }

  void follow(std::string_view line, const fs::path& from) {
    const size_t first = line.find_first_of("\"<") + 1;
    const std::string_view name = line.substr(first, line.find_first_of("\">", first) - first);
    const auto file = read_.find_include(name, from);
    if (file && std::ranges::count(files_, file->path) == 0) files_.push_back(file->path);
  }

  const ReadOptions& read_;
  std::vector<fs::path> files_;
};

bool includes(const ShaderSource& variant, const Block& block) {
  const ReadOptions& plain = variant.options.read;
  ReadOptions planted = plain;
  planted.files = [&](const fs::path& path) -> std::optional<std::string> {
    if (path.lexically_normal() != block.file.lexically_normal()) return plain.bytes(path);
    std::vector<std::string> lines = code_lines(plain.open(path).text);
    lines.at(block.line).insert(0, "#error reached\n");
    return join(lines, "\n");
  };
  try {
    gpu::read_script(variant.files, planted);
  } catch (const Error&) {
    return true;
  }
  return false;
}

}  // namespace

std::optional<gpu::dialects::Location> uncompiled_change(const Coverage& version,
                                                         const Coverage& other) {
  std::set<std::string> unchanged;
  for (Block& block : Scanner(other).blocks) unchanged.insert(std::move(block.code));
  for (const Block& block : Scanner(version).blocks) {
    const auto reaches = [&](const ShaderSource& variant) { return includes(variant, block); };
    if (unchanged.contains(block.code) || std::ranges::any_of(version.variants, reaches)) continue;
    return gpu::dialects::Location{block.file.string(), static_cast<int>(block.line) + 1};
  }
  return std::nullopt;
}

}  // namespace pixref::parity
