#pragma once

#include <string>

#include "server/manifest/definition.h"

namespace throng::model {

// Reads model.toml, fills in what it leaves to defaults, and checks it. Throws Error with the line.
Definition LoadModel(const std::string& name, Files files, Primitives primitives);

}  // namespace throng::model
