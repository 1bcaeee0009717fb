#pragma once

// Finding programs. Their names are given without Windows' ".exe".

#include <filesystem>
#include <optional>
#include <string>

namespace throng::client::os {

// The folder that holds the running program, or an empty path if that is unknown.
std::filesystem::path ProgramFolder();
// The program of this name in that folder.
std::optional<std::filesystem::path> FindSibling(const std::string& name);
// The first program of this name on PATH.
std::optional<std::filesystem::path> FindOnPath(const std::string& name);

}  // namespace throng::client::os
