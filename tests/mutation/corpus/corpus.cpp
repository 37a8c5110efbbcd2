#include "tests/mutation/corpus/corpus.h"

#include <algorithm>

#include "core/embedded.h"
#include "core/error.h"
#include "core/text.h"

namespace pixref::test {

EmbeddedFiles mutation_files();

namespace {

constexpr std::string_view kExtension = ".mutants";

std::vector<std::string> split_at(std::string_view text, std::string_view separator) {
  std::vector<std::string> pieces;
  for (size_t at = 0; (at = text.find(separator)) != std::string_view::npos;) {
    pieces.emplace_back(text.substr(0, at));
    text.remove_prefix(at + separator.size());
  }
  pieces.emplace_back(text);
  return pieces;
}

/// An edit that changed nothing, or two places, would leave a shader other than the one described.
std::string edited(const std::string& text, const std::string& old, const std::string& fresh) {
  const std::vector<std::string> pieces = split_at(text, old);
  if (pieces.size() != 2) throw InputError("'{}' occurs {} times", old, pieces.size() - 1);
  return join(pieces, fresh);
}

std::string shared_line(const std::string& name) {
  for (const std::string& line : split(mutation_files().at("shared.edits"), '\n')) {
    if (line.starts_with(name + " | ")) return line.substr(name.size() + 3);
  }
  throw InputError("no shared edit is called {}", name);
}

Mutant parse_mutant(std::vector<std::string> words, std::string glsl, const std::string& line) {
  const std::vector<std::string> fields = split_at(line, " | ");
  for (size_t i = 2; i < fields.size(); ++i) {
    const std::vector<std::string> sides = split_at(fields[i], " => ");
    if (sides.size() == 2) {
      glsl = edited(glsl, sides[0], join(split_at(sides[1], "\\n"), "\n"));
    } else {
      std::ranges::move(split(fields[i], ' '), std::back_inserter(words));
    }
  }

  Mutant mutant = {fields.at(1), split(fields[0], ','), {glsl}, parity::Against(words.front())};
  std::vector<std::string> assignments;
  for (size_t i = 1; i < words.size(); i += 2) {
    const std::string& option = words[i];
    const std::string& value = words.at(i + 1);
    if (option == "-p") {
      assignments.push_back(value);
    } else if (option == "--format") {
      mutant.options.format = parse_format(value);
    } else if (option == "--intermediate") {
      mutant.options.intermediate = parse_format(value);
    } else if (option == "--profile") {
      mutant.options.profile = find_profile(value);
    } else if (option == "--filter" && value == "nearest") {
      mutant.filter = gpu::Filter::nearest;
    } else if (option == "--passes") {
      mutant.passes.resize(std::stoi(value), glsl);
    } else {
      throw InputError("'{} {}' is no option of a mutant", option, value);
    }
  }
  mutant.against = parity::Against(words.front(), assignments);
  for (int pass = 0; std::string& text : mutant.passes) {
    text = join(split_at(text, "PASS"), std::to_string(pass++));
  }
  return mutant;
}

}  // namespace

gpu::Shader Mutant::compile(gpu::Device& device) const {
  std::vector<std::filesystem::path> files;
  files.reserve(passes.size());
  while (files.size() < passes.size()) files.emplace_back(formatted("pass{}.frag", files.size()));
  gpu::ShaderOptions reading;
  reading.read.files = [files, texts = passes](const auto& path) -> std::optional<std::string> {
    const auto found = std::ranges::find(files, path);
    return found == files.end() ? std::nullopt : std::optional(texts[found - files.begin()]);
  };
  return {device, files, reading};
}

std::vector<std::string> mutant_families() {
  std::vector<std::string> families;
  for (const EmbeddedFile& file : mutation_files().files) {
    if (!file.name.ends_with(kExtension)) continue;
    families.emplace_back(file.name.substr(0, file.name.size() - kExtension.size()));
  }
  return families;
}

std::vector<Mutant> mutants_of(const std::string& family) {
  const auto parts = split_at(mutation_files().at(family + std::string(kExtension)), "----\n");
  const size_t first_break = parts.at(0).find('\n');
  const std::vector<std::string> words = split(parts[0].substr(0, first_break), ' ');
  const std::string glsl = edited(std::string(mutation_files().at("frame.glsl")), "EFFECT",
                                  parts[0].substr(first_break + 1));
  std::vector<Mutant> mutants;
  for (const std::string& line : split(trim(parts.at(1)), '\n')) {
    try {
      mutants.push_back(
          parse_mutant(words, glsl, line.starts_with('@') ? shared_line(line) : line));
    } catch (const InputError& error) {
      throw InputError("{}: {}: {}", family, line, error.what());
    }
  }
  return mutants;
}

}  // namespace pixref::test
