#include "server/formats/scene_file.h"

#include <utility>

#include "server/base/error.h"
#include "server/base/printable.h"
#include "server/base/text_decoding.h"
#include "server/formats/client_paths.h"
#include "server/formats/toml_writer.h"
#include "server/manifest/toml_binding.h"

namespace throng::formats {
namespace {

constexpr const char* kSceneKeyword = "throng:scene";
// Beyond these, errors name a keyframe or command by its step alone.
constexpr std::size_t kMostOrigins = 2000;

std::string SceneText(std::string bytes, const std::string& file_name) {
  if (IsPng(bytes)) {
    auto text = FindPngText(bytes, kSceneKeyword, kLargestSceneText, file_name);
    if (!text) {
      throw Invalid("{} carries no scene: Throng did not make it, or an editor removed the scene",
                    file_name);
    }
    bytes = std::move(*text);
  }
  if (bytes.size() > kLargestSceneText) {
    throw Error(Error::Code::kTooLarge, "{} has {} bytes, and a scene may have at most {}",
                file_name, bytes.size(), kLargestSceneText);
  }
  return DecodeText(std::move(bytes), file_name);
}

}  // namespace

v1::Scene ParseScene(std::string bytes, const std::string& file_name) {
  v1::Scene scene;
  auto& origins = *scene.mutable_origins();
  model::Origins tables;
  model::MergeToml(SceneText(std::move(bytes), file_name), file_name, scene, tables,
                   {.hidden = {"source", "origins"},
                    .on_key = [&](const std::string& path, const std::string& position) {
                      if (origins.size() < kMostOrigins) origins[path] = position;
                    }});
  if (scene.model().empty()) {
    throw Invalid("{} names no model; it needs a line such as model = \"physarum\"", file_name);
  }
  scene.set_incomplete(Printable(scene.incomplete()));
  return scene;
}

std::string FormatScene(v1::Scene scene, const std::string& folder) {
  if (scene.has_source()) {
    std::string path = PathInScene(scene.source().folder(), folder);
    if (path.empty()) path = scene.source().name();
    scene.set_model(path.find('/') == std::string::npos ? "./" + path : path);
  }
  scene.clear_source();
  scene.clear_origins();
  for (auto& [name, input] : *scene.mutable_inputs()) {
    if (input.has_string_value()) input.set_string_value(PathInScene(input.string_value(), folder));
  }
  return ToToml(scene);
}

// The step comes first, since clients tell Throng's pictures by it, and read only their start.
std::vector<PngText> PngTextsOf(std::string scene_text, std::uint64_t step) {
  return {{"throng:step", std::to_string(step)}, {kSceneKeyword, std::move(scene_text)}};
}

}  // namespace throng::formats
