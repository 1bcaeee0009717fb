#pragma once

#include "server/manifest/parameters.h"
#include "throng/v1/scene.pb.h"

namespace throng::engine {

// If Throng wrote the scene before it had a darkroom, this adds the settings that give the look
// that the scene had then. It returns what it has added.
model::Values KeepStoredLook(v1::Scene& scene, const v1::Model& model);

}  // namespace throng::engine
