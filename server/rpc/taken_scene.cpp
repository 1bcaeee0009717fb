#include "server/rpc/taken_scene.h"

#include <utility>

#include "server/formats/scene_file.h"
#include "server/simulation/overrides.h"

namespace throng::rpc {

TakenScene::TakenScene(const engine::Runner& runner, bool history, const v1::Camera* camera,
                       gpu::CommandList& commands)
    : scene_(history ? runner.replay().History() : runner.replay().PresentScene()),
      step_(runner.simulation().step()) {
  if (camera) {
    *scene_.mutable_camera() = *camera;
    for (v1::Keyframe& keyframe : *scene_.mutable_keyframes()) keyframe.clear_camera();
  }
  for (const auto& [name, input] : runner.simulation().inputs().all()) {
    if (scene_.inputs().contains(name) || !scene_.incomplete().empty()) continue;
    scene_.set_incomplete("the input '" + name + "' came from no file that it could name");
  }
  if (history && scene_.incomplete().empty()) {
    engine::SetRecordedOn(runner.simulation().program()->device.info(), scene_);
    hash_ = runner.simulation().MeasureHash(commands);
  }
}

void TakenScene::FixLooks(const model::Values& looks, const v1::Model& model) {
  engine::Override(*scene_.mutable_params(), looks);
  engine::KeepLooks(looks, *scene_.mutable_commands(), model);
  for (v1::Keyframe& keyframe : *scene_.mutable_keyframes()) {
    for (const auto& [key, value] : looks) keyframe.mutable_params()->erase(key);
  }
}

std::string TakenScene::Format(const std::string& folder) const {
  v1::Scene scene = scene_;
  if (hash_) {
    v1::Command& check = *scene.add_commands();
    check.set_step(step_);
    check.set_hash(hash_());
  }
  return formats::FormatScene(std::move(scene), folder);
}

}  // namespace throng::rpc
