#include "server/doctor/machine.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <string_view>
#include <utility>

namespace throng::doctor {

namespace fs = std::filesystem;

Machine::Machine(fs::path root, Variables variables)
    : root_(std::move(root)), variables_(std::move(variables)) {}

Machine Machine::This() {
  Variables variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return {"/", std::move(variables)};
}

std::optional<std::string> Machine::Variable(const std::string& name) const {
  const auto found = variables_.find(name);
  if (found == variables_.end() || found->second.empty()) return std::nullopt;
  return found->second;
}

bool Machine::InContainer() const {
  return Has("/.dockerenv") || Has("/run/.containerenv") || Variable("container") ||
         Variable("KUBERNETES_SERVICE_HOST");
}

fs::path Machine::At(const fs::path& path) const {
  return path.is_absolute() ? root_ / path.relative_path() : path;
}

bool Machine::Has(const fs::path& path) const {
  std::error_code error;
  return fs::exists(At(path), error);
}

std::string Machine::Read(const fs::path& path) const {
  std::ostringstream text;
  text << std::ifstream(At(path)).rdbuf();
  return text.str();
}

std::string Machine::LinkTarget(const fs::path& path) const {
  std::error_code error;
  return fs::read_symlink(At(path), error).filename();
}

std::vector<fs::path> Machine::List(const fs::path& folder, const char* pattern) const {
  std::vector<fs::path> entries;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(At(folder), error)) {
    const fs::path name = entry.path().filename();
    if (fnmatch(pattern, name.c_str(), 0) == 0) entries.push_back(folder / name);
  }
  std::ranges::sort(entries);
  return entries;
}

Machine::Library Machine::Load(const std::string& name) const {
  // The linker's search knows only the real root.
  const bool searched = root_ == "/" && name.find('/') == std::string::npos;
  const fs::path path = searched ? fs::path(name) : At(fs::path("/usr/lib") / name);
  // It is never closed: some drivers crash when they are unloaded.
  void* const handle = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (handle == nullptr) return {.error = dlerror()};
  const link_map* loaded = nullptr;
  if (dlinfo(handle, RTLD_DI_LINKMAP, &loaded) != 0) return {};
  std::error_code error;
  return {.file = fs::canonical(loaded->l_name, error)};
}

}  // namespace throng::doctor
