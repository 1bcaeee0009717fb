#pragma once

#include <filesystem>
#include <span>

#include "server/ops/settings.h"

namespace throng::ops {

// Sets those of the settings that a TOML file names. A relative path in it starts from its folder.
// Throws an Error with the line.
void ApplyConfigFile(const std::filesystem::path& path, std::span<Setting> settings);

}  // namespace throng::ops
