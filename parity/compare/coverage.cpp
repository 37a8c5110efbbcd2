// Whether a block is compiled is asked of the dialect's own reader: an #error is planted in the
// block, and the shader is read again. The HLSL readers leave out the functions that no entry point
// reaches, so the same is asked of those, with a name that is not declared.

#include "parity/compare/coverage.h"

#include <algorithm>
#include <array>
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
  std::optional<size_t> body;  ///< Of a function: the column after its opening brace.
};

std::string without_spaces(std::string code) {
  std::erase_if(code, [](unsigned char c) { return std::isspace(c) != 0; });
  return code;
}

bool is_hlsl(const fs::path& file) {
  constexpr std::array kExtensions = {".shader", ".cginc", ".hlsl", ".hlsli", ".fx", ".fxh"};
  return std::ranges::count(kExtensions, lowercase(file.extension().string())) > 0;
}

/// Whether what stands before a brace is a signature, and not a property or an initialiser.
bool is_signature(std::string_view head) {
  const size_t close = head.rfind(')');
  return close != std::string_view::npos && !head.contains('"') &&
         !head.substr(close).contains('=');
}

void add_functions(const fs::path& file, const std::vector<std::string>& lines,
                   std::vector<Block>& blocks) {
  std::string head;
  int depth = 0;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (depth == 0 && trim(lines[i]).starts_with('#')) {
      head.clear();
      continue;
    }
    for (size_t column = 0; column < lines[i].size(); ++column) {
      const char c = lines[i][column];
      if (depth > 0) {
        if (std::isspace(static_cast<unsigned char>(c)) == 0) blocks.back().code += c;
        depth += c == '{' ? 1 : c == '}' ? -1 : 0;
      } else if (c == '{' || c == '}' || c == ';') {
        depth = c == '{' && is_signature(head) ? 1 : 0;
        if (depth > 0) blocks.push_back({file, i, without_spaces(head), column + 1});
        head.clear();
      } else {
        head += c;
      }
    }
  }
}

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
      const std::string code = without_spaces(lines[i]);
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
    if (is_hlsl(file)) add_functions(file, lines, blocks);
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
    lines.at(block.line)
        .insert(block.body.value_or(0), block.body ? "pixref_reached();" : "#error reached\n");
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
