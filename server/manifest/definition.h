#pragma once

#include <vector>

#include "server/manifest/functions.h"
#include "server/manifest/model_files.h"
#include "server/manifest/state_schema.h"

namespace throng::model {

// A model as its folder defines it.
struct Definition {
  const v1::Model& description() const { return manifest.model(); }

  v1::Manifest manifest;
  Files files;
  // Those that it could choose from.
  Primitives primitives;
  StateSchema schema;
  std::vector<Function> functions;
};

}  // namespace throng::model
