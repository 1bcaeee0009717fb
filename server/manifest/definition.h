#pragma once

#include <set>
#include <string>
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
  // The parameters that the engine has added for itself. It gives way to a model's own of the same
  // name, and then does without.
  std::set<std::string, std::less<>> engine_parameters;
};

}  // namespace throng::model
