#include "client/lib/os/programs.h"

#include <windows.h>

#include <cstdlib>
#include <sstream>
#include <system_error>

namespace throng::client::os {
namespace {

// Never a batch file, whose arguments cmd.exe would interpret.
std::optional<std::filesystem::path> FindIn(const std::filesystem::path& folder,
                                            const std::string& name) {
  std::filesystem::path path = folder / (name + ".exe");
  std::error_code ignored;
  if (!folder.is_absolute() || !is_regular_file(path, ignored)) return std::nullopt;
  return path;
}

}  // namespace

std::filesystem::path ProgramFolder() {
  constexpr DWORD kLongestPath = 32768;
  std::wstring path(kLongestPath, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), kLongestPath));
  return std::filesystem::path(path).parent_path();
}

std::optional<std::filesystem::path> FindSibling(const std::string& name) {
  return FindIn(ProgramFolder(), name);
}

// Windows' own search would start in the present folder, which may hold a stranger's files.
std::optional<std::filesystem::path> FindOnPath(const std::string& name) {
  const wchar_t* const variable = _wgetenv(L"PATH");
  std::wistringstream folders(variable != nullptr ? variable : L"");
  for (std::wstring folder; std::getline(folders, folder, L';');) {
    std::erase(folder, L'"');
    if (auto program = FindIn(folder, name)) return program;
  }
  return std::nullopt;
}

}  // namespace throng::client::os
