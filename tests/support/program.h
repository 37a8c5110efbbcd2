#pragma once

// For tests whose CMakeLists.txt defines PIXREF_PROGRAM.

#include <sys/wait.h>

#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

namespace pixref::test {

struct Finished {
  int status;
  std::string output;  ///< Standard output and standard error together.
};

/// Runs the pixref program in a folder.
inline Finished run_pixref(const std::filesystem::path& folder,
                           const std::vector<std::string>& arguments) {
  const auto quoted = [](const std::string& word) {
    std::string text = " '";
    for (const char c : word) text += c == '\'' ? "'\\''" : std::string(1, c);
    return text + "'";
  };
  std::string command = "cd" + quoted(folder) + " &&" + quoted(PIXREF_PROGRAM);
  for (const std::string& argument : arguments) command += quoted(argument);
  // NOLINTNEXTLINE(bugprone-command-processor): every word is quoted.
  std::FILE* pipe = popen((command + " 2>&1").c_str(), "r");
  std::string output;
  for (int c = 0; (c = std::fgetc(pipe)) != EOF;) output += static_cast<char>(c);
  const int status = pclose(pipe);
  return {WEXITSTATUS(status), output};
}

}  // namespace pixref::test
