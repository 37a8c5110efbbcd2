#include "parity/lessons/script.h"

#include <algorithm>

#include "core/catalogue.h"
#include "core/error.h"
#include "core/text.h"

namespace pixref::parity::lessons {
namespace {

constexpr std::string_view kFolder = "text/";
constexpr std::string_view kExtension = ".lesson";

std::pair<std::string, std::string> cut(std::string_view line, char separator) {
  const size_t at = std::min(line.find(separator), line.size());
  return {std::string(trim(line.substr(0, at))),
          std::string(trim(line.substr(std::min(at + 1, line.size()))))};
}

std::vector<std::string> lesson_names() {
  std::vector<std::string> names;
  for (auto [name, text] : lesson_files().files) {
    if (!name.ends_with(kExtension)) continue;
    name.remove_suffix(kExtension.size());
    names.emplace_back(name.substr(kFolder.size()));
  }
  return names;
}

const Effect* effect_named(std::string_view name) {
  const auto found = std::ranges::find(catalogue(), name, &Effect::name);
  return found == catalogue().end() ? nullptr : &*found;
}

}  // namespace

std::vector<std::string> Block::all(std::string_view key) const {
  std::vector<std::string> values;
  for (const auto& [name, value] : fields) {
    if (name == key) values.push_back(value);
  }
  return values;
}

std::string Block::field(std::string_view key) const { return join(all(key), " "); }

Script::Script(std::string lesson_name, std::string_view text) : name(std::move(lesson_name)) {
  Block* block = nullptr;
  for (const std::string& line : split(text, '\n')) {
    if (trim(line).empty()) {
      block = nullptr;
    } else if (line.starts_with('#') || line.starts_with('@')) {
      auto [marker, argument] = cut(line, ' ');
      block = &blocks.emplace_back(std::move(marker), std::move(argument));
    } else if (block == nullptr) {
      block = &blocks.emplace_back(Block{.prose = {line}});
    } else if (line.starts_with(' ') && !block->marker.empty()) {
      block->fields.push_back(cut(line, ':'));
    } else {
      block->prose.push_back(line);
    }
  }
  if (blocks.empty() || blocks.front().marker != "#") {
    throw Error(formatted("the lesson {} must start with '# Title'", name));
  }
  header = std::move(blocks.front());
  blocks.erase(blocks.begin());
}

std::string Script::chapter() const {
  const Effect* effect = effect_named(name);
  return effect != nullptr ? std::string(to_string(effect->group)) : header.field("chapter");
}

std::string Script::summary() const {
  const Effect* effect = effect_named(name);
  return effect != nullptr ? effect->summary : header.field("summary");
}

Script find_script(std::string_view name) {
  const auto text = lesson_files().find(formatted("{}{}{}", kFolder, name, kExtension));
  if (!text) throw unknown_name("lesson", name, lesson_names());
  return {std::string(name), *text};
}

std::vector<Script> course() {
  std::vector<Script> scripts;
  for (const Effect& effect : catalogue()) scripts.push_back(find_script(effect.name));
  for (const std::string& name : lesson_names()) {
    if (effect_named(name) != nullptr) continue;
    Script topic = find_script(name);
    const auto place = std::ranges::find(scripts, topic.header.field("before"), &Script::name);
    scripts.insert(place, std::move(topic));
  }
  return scripts;
}

}  // namespace pixref::parity::lessons
