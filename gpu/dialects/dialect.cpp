#include "gpu/dialects/dialect.h"

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "core/text.h"
#include "gpu/dialects/glsl/readers.h"
#include "gpu/dialects/hlsl/readers.h"

namespace pixref::gpu::dialects {
namespace {

namespace fs = std::filesystem;

/// In the order they are asked. Plain GLSL takes whatever is left.
constexpr std::array kDialects = {
    Dialect{hlsl::is_shaderlab, hlsl::read_shaderlab},
    Dialect{hlsl::is_hlsl, hlsl::read_hlsl},
    Dialect{glsl::is_three_module, glsl::read_three_module},
    Dialect{glsl::is_godot, glsl::read_godot},
    Dialect{glsl::is_shadertoy, glsl::read_shadertoy},
};

InputError too_large(const fs::path& path) {
  return InputError("{} is over {} MiB, the limit for a shader", path.string(),
                    kMaxSourceBytes >> 20);
}

std::optional<std::string> read_from_disk(const fs::path& path) {
  std::error_code error;
  if (!fs::is_regular_file(path, error)) return std::nullopt;
  if (fs::file_size(path, error) > kMaxSourceBytes && !error) throw too_large(path);
  return read_file(path);
}

/// Visual Studio and PowerShell save UTF-16. Outside ASCII it can only be comment or label.
std::string from_utf16(std::string_view bytes) {
  const size_t low = bytes[0] == '\xFF' ? 0 : 1;
  std::string text;
  for (size_t i = 2; i + 1 < bytes.size(); i += 2) {
    const bool ascii = bytes[i + 1 - low] == 0 && (bytes[i + low] & 0x80) == 0;
    text += ascii ? bytes[i + low] : '?';
  }
  return text;
}

std::string cleaned(std::string bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) bytes = from_utf16(bytes);
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  std::string text;
  text.reserve(bytes.size());
  for (size_t i = 0; i < bytes.size(); ++i) {
    if (bytes[i] != '\r') {
      text += bytes[i];
    } else if (bytes[i + 1] != '\n') {
      text += '\n';
    }
  }
  return text;
}

}  // namespace

IncludePath parse_include_path(std::string_view text) {
  const size_t equals = text.find('=');
  if (equals == std::string_view::npos) return {"", text};
  return {std::string(text.substr(0, equals)), text.substr(equals + 1)};
}

std::optional<std::string> ReadOptions::bytes(const fs::path& path) const {
  return files ? files(path) : read_from_disk(path);
}

std::optional<SourceFile> ReadOptions::try_open(const fs::path& path) const {
  std::optional<std::string> content = bytes(path);
  if (!content) return std::nullopt;
  if (content->size() > kMaxSourceBytes) throw too_large(path);
  SourceFile file{path, cleaned(std::move(*content))};
  if (file.text.contains('\0')) throw InputError("{} is not a text file", path.string());
  return file;
}

SourceFile ReadOptions::open(const fs::path& path) const {
  std::optional<SourceFile> file = try_open(path);
  if (file) return std::move(*file);
  std::error_code error;
  throw InputError("cannot read {}: {}", path.string(),
                   fs::is_directory(path, error) ? "it is a folder" : "no such file");
}

std::optional<SourceFile> ReadOptions::find_include(std::string_view name,
                                                    const fs::path& from) const {
  std::string portable(name);
  std::ranges::replace(portable, '\\', '/');
  const auto look_in = [&](const fs::path& folder, const fs::path& rest) {
    return try_open((folder / rest.relative_path()).lexically_normal());
  };
  if (auto file = look_in(from.parent_path(), portable)) return file;
  for (const IncludePath& path : include_paths) {
    if (!portable.starts_with(path.prefix)) continue;
    if (auto file = look_in(path.folder, portable.substr(path.prefix.size()))) return file;
  }
  return portable.starts_with('/') ? try_open(portable) : std::nullopt;
}

std::vector<int> ReadOptions::chosen_passes(const SourceFile& file, int count) const {
  for (const int pass : passes) {
    if (pass < 0 || pass >= count) {
      throw InputError("{} has no pass {}; it has {}, counted from 0", file.path.string(), pass,
                       count);
    }
  }
  if (!passes.empty()) return passes;
  std::vector<int> all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

ShaderFile read_shader(const fs::path& path, const ReadOptions& options) {
  const SourceFile file = options.open(path);
  for (const Dialect& dialect : kDialects) {
    if (dialect.recognises(file)) return dialect.read(file, options);
  }
  return glsl::read_glsl(file, options);
}

}  // namespace pixref::gpu::dialects
