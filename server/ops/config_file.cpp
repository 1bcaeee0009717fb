#include "server/ops/config_file.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <string>

#include "server/base/error.h"
#include "server/base/name_lookup.h"
#include "server/ops/small_file.h"

namespace throng::ops {
namespace {

namespace fs = std::filesystem;

toml::table Parse(const fs::path& path) {
  try {
    return toml::parse(ReadSmallText(path, "config file"));
  } catch (const toml::parse_error& error) {
    throw Invalid("{}:{}: {}", path.string(), error.source().begin.line, error.description());
  }
}

Setting& Find(std::span<Setting> settings, const std::string& name, const std::string& place) {
  const auto found = std::ranges::find(settings, name, &Setting::name);
  if (found != settings.end()) return *found;
  throw Invalid("{}: {}", place, UnknownName("setting", name, NamesOf(settings)));
}

// The value as it would be typed after its flag.
std::string TextOf(const toml::node& node, const std::string& origin) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* truth = node.as_boolean()) return fmt::to_string(truth->get());
  if (const auto* whole = node.as_integer()) return fmt::to_string(whole->get());
  if (const auto* real = node.as_floating_point()) return fmt::to_string(real->get());
  throw Invalid("{} must be one string, number or boolean", origin);
}

// No shell has seen this path, so a leading ~ is still there.
std::string Resolved(const std::string& path, const fs::path& folder) {
  const char* const home = std::getenv("HOME");
  if (home != nullptr && path.starts_with("~/")) return home + path.substr(1);
  return path.empty() ? path : (folder / path).string();
}

}  // namespace

void ApplyConfigFile(const fs::path& path, std::span<Setting> settings) {
  std::set<std::string> seen;
  for (const auto& [key, node] : Parse(path)) {
    const std::string place = fmt::format("{}:{}", path.string(), key.source().begin.line);
    if (node.is_table()) {
      throw Invalid("{}: the file has no sections; remove {}, and put its keys at the top level",
                    place, Quoted(key.str()));
    }
    std::string name(key.str());
    std::ranges::replace(name, '_', '-');
    Setting& setting = Find(settings, name, place);
    const std::string origin = fmt::format("{}: {}", place, name);
    if (!seen.insert(name).second) throw Invalid("{} is set twice", origin);

    const std::string text = TextOf(node, origin);
    const bool is_path = setting.value.kind == Binding::Kind::kPath;
    if (is_path && !node.is_string()) throw Invalid("{} must be a path in quotes", origin);
    setting.Set(is_path ? Resolved(text, path.parent_path()) : text, origin);
  }
}

}  // namespace throng::ops
