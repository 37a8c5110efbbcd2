#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pixref {

std::string_view trim(std::string_view text);
std::string lowercase(std::string_view text);
/// Empty pieces are kept, so "a,,b" has three.
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& pieces, std::string_view separator);

/// A finite decimal number, whatever the locale, with nothing else but spaces round it.
std::optional<double> parse_number(std::string_view text);

/// Every byte of a file. Throws InputError with the system's reason.
std::string read_file(const std::filesystem::path& path);
/// The same without a UTF-8 byte order mark, and with CRLF turned into LF.
std::string read_text(const std::filesystem::path& path);

}  // namespace pixref
