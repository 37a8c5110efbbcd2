#include "gpu/user/user_values.h"

#include <algorithm>
#include <set>

#include "core/text.h"

namespace pixref::gpu {
namespace {

using NameSet = std::set<std::string>;

/// A declared uniform counts though this driver has optimised it away: another may keep it.
void collect_names(const LinkedPass& linked, NameSet& names) {
  const dialects::ShaderPass& pass = linked.source();
  NameSet declared(pass.declared.begin(), pass.declared.end());
  for (const Slot& slot : linked.slots()) {
    // A structure or an array of samplers is set by its parts.
    declared.erase(slot.name.substr(0, slot.name.find_first_of(".[")));
    names.insert(slot.name);
    const auto sampler = pass.samplers.find(slot.name);
    if (sampler != pass.samplers.end() && !sampler->second.texture.empty()) {
      names.insert(sampler->second.texture);
    }
  }
  names.merge(declared);
}

std::string complaint(const std::string& name, const NameSet& names) {
  std::vector<std::string> listed;
  for (const std::string& known : names) {
    if (!known.starts_with("pixref_")) listed.push_back(known);
  }
  return unknown_name("uniform", name, listed).what();
}

}  // namespace

UserValues::UserValues(const std::vector<std::string>& assignments, const Script& script,
                       const std::vector<LinkedPass>& linked)
    : script_(script) {
  std::vector<std::string> complaints;
  for (const std::string& text : assignments) {
    const size_t equals = text.find('=');
    if (equals == std::string::npos)
      throw InputError("-u {} needs a value, as in -u {}=1", text, text);
    const size_t colon = text.rfind(':', equals);
    const size_t start = colon == std::string::npos ? 0 : colon + 1;
    const Assignment& assignment =
        assignments_.emplace_back(Assignment{text.substr(0, start == 0 ? 0 : colon),
                                             std::string(trim(text.substr(start, equals - start))),
                                             std::string(trim(text.substr(equals + 1)))});

    NameSet names;
    std::vector<std::string> passes;
    bool addressed = false;
    for (size_t pass = 0; pass < linked.size(); ++pass) {
      passes.push_back(script.passes[pass].name);
      if (!applies(assignment, pass)) continue;
      addressed = true;
      collect_names(linked[pass], names);
    }
    if (!addressed)
      throw InputError("-u {}: {}", text, unknown_name("pass", assignment.pass, passes).what());
    if (!names.contains(assignment.name)) {
      complaints.push_back(formatted("-u {}: {}", text, complaint(assignment.name, names)));
    }
  }

  // A pipeline's entry sets all the passes of its file, and one of them must have the name.
  dialects::ByName<NameSet> names_by_file;
  for (size_t pass = 0; pass < linked.size(); ++pass) {
    collect_names(linked[pass], names_by_file[script.passes[pass].file]);
  }
  for (const ScriptPass& pass : std::span(script.passes).first(linked.size())) {
    for (const auto& [name, value] : pass.settings) {
      const NameSet& names = names_by_file[pass.file];
      if (!names.contains(name))
        complaints.push_back(formatted("{}: {}", value.source, complaint(name, names)));
    }
  }
  complaints.erase(std::ranges::unique(complaints).begin(), complaints.end());
  if (!complaints.empty()) throw InputError("{}", join(complaints, "\n"));
}

bool UserValues::applies(const Assignment& assignment, size_t pass) const {
  return assignment.pass.empty() || assignment.pass == script_.passes[pass].name ||
         assignment.pass == std::to_string(pass);
}

std::optional<dialects::Value> UserValues::find(size_t pass, const std::string& name,
                                                const std::string& alias) const {
  const auto given =
      std::find_if(assignments_.rbegin(), assignments_.rend(), [&](const Assignment& one) {
        return applies(one, pass) && (one.name == name || one.name == alias);
      });
  if (given != assignments_.rend()) return dialects::Value{given->value, "-u"};
  const auto& settings = script_.passes[pass].settings;
  for (const std::string& key : {name, alias}) {
    if (const auto found = settings.find(key); found != settings.end()) return found->second;
  }
  return std::nullopt;
}

}  // namespace pixref::gpu
