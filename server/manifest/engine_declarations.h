#pragma once

#include <string>

#include "throng/v1/model.pb.h"

namespace throng::model {

// The parameters and stats in one of the engine's own files, such as "engine/defaults.toml".
v1::Model EngineDeclarations(const std::string& file);

}  // namespace throng::model
