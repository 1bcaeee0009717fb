#pragma once

#include "server/manifest/primitive_syntax.h"
#include "server/manifest/toml_binding.h"

namespace throng::model {

// Throws Error, with the line of the entry at fault, unless the engine can run the manifest.
void CheckManifest(const v1::Manifest& manifest, const Primitives& primitives,
                   const Origins& origins);

}  // namespace throng::model
