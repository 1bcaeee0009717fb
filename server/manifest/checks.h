#pragma once

#include "server/manifest/toml_binding.h"
#include "throng/v1/manifest.pb.h"

namespace throng::model {

// Throws Error, with the line of the entry at fault, unless the engine can run the manifest.
void CheckManifest(const v1::Manifest& manifest, const Origins& origins);

}  // namespace throng::model
