#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "server/formats/png_text.h"
#include "throng/v1/scene.pb.h"

// Scenes as TOML, in a file of their own or inside a PNG.
namespace throng::formats {

// With the scene's origins, it must fit into one gRPC message.
inline constexpr std::size_t kLargestSceneText = 3 << 20;

// Throws Error with the file and line.
v1::Scene ParseScene(std::string bytes, const std::string& file_name);

// For a file in the client's `folder`; see PathInScene.
std::string FormatScene(v1::Scene scene, const std::string& folder);

// What a PNG needs to carry for ParseScene to open it.
std::vector<PngText> PngTextsOf(std::string scene_text, std::uint64_t step);

}  // namespace throng::formats
