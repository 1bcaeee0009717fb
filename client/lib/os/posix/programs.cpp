#include "client/lib/os/programs.h"

#include <unistd.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <sstream>
#include <system_error>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

namespace throng::client::os {
namespace {

std::optional<std::filesystem::path> IfProgram(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!is_regular_file(path, ignored) || access(path.c_str(), X_OK) != 0) return std::nullopt;
  return path;
}

}  // namespace

std::filesystem::path ProgramFolder() {
  std::error_code ignored;
#ifdef __APPLE__
  std::array<char, 4096> path{};
  std::uint32_t size = path.size();
  if (_NSGetExecutablePath(path.data(), &size) != 0) return {};
  return std::filesystem::canonical(path.data(), ignored).parent_path();
#else
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
#endif
}

std::optional<std::filesystem::path> FindSibling(const std::string& name) {
  const std::filesystem::path folder = ProgramFolder();
  return folder.empty() ? std::nullopt : IfProgram(folder / name);
}

std::optional<std::filesystem::path> FindOnPath(const std::string& name) {
  const char* const variable = std::getenv("PATH");
  std::istringstream folders(variable != nullptr ? variable : "/bin:/usr/bin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (auto program = IfProgram(std::filesystem::path(folder) / name)) return program;
  }
  return std::nullopt;
}

}  // namespace throng::client::os
