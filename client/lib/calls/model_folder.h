#pragma once

#include <filesystem>

#include "throng/v1/scene.pb.h"

namespace throng::client {

inline constexpr const char* kManifestName = "model.toml";

// The folder that a path names, by itself or by its model.toml.
std::filesystem::path FolderOfModel(const std::filesystem::path& path);

// Puts the bytes of model.toml and every .glsl file below the folder into `raw_files`. Hidden files
// and folders are left out, and so are links to folders. Throws InputError.
v1::ModelSource ReadModelFolder(const std::filesystem::path& folder);

}  // namespace throng::client
