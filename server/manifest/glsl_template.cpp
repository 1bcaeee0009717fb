#include "server/manifest/glsl_template.h"

#include <algorithm>
#include <stdexcept>

#include "server/manifest/glsl_text.h"
#include "server/manifest/model_files.h"

namespace throng::model {

std::string Filled(const std::string& file, const Blanks& blanks) {
  std::string_view rest = EmbeddedFiles().at("templates/" + file);
  std::string text;
  for (std::size_t sign = 0; (sign = rest.find('$')) != std::string_view::npos;) {
    text += rest.substr(0, sign);
    rest.remove_prefix(sign + 1);
    const auto blank = std::find_if(blanks.rbegin(), blanks.rend(),
                                    [&](const auto& one) { return rest.starts_with(one.first); });
    if (blank == blanks.rend()) throw std::logic_error(file + " has a blank that nothing fills");
    text += blank->second;
    rest.remove_prefix(blank->first.size());
  }
  return text.append(rest);
}

Blanks BlanksFor(const AgentSet& set) {
  // The names for the kind "agents" are the library's, and any others come from the manifest.
  const auto spelt = [&](const std::string& name) {
    return set.name == kAgents ? name : Marked(name);
  };
  return {{"agent", spelt(set.singular)},
          {"Agent", spelt(set.type())},
          {"number", std::to_string(set.number)},
          {"on_lattice", set.lattice ? "1" : "0"},
          {"of", set.Own("")}};
}

}  // namespace throng::model
