#pragma once

#include <filesystem>

#include "throng/v1/scene.pb.h"

namespace throng::client {

inline constexpr const char* kManifestName = "model.toml";

// Reads model.toml and every .glsl file below the folder, but for hidden ones. Throws InputError.
v1::ModelSource ReadModelFolder(const std::filesystem::path& folder);

}  // namespace throng::client
