#pragma once

#include "server/manifest/primitive_syntax.h"

// Each throws Error unless the engine can run the entry of a manifest's list of passes.
namespace throng::model {

// Only the group's own keys, and not its passes.
void CheckGroup(const v1::Model& model, const v1::Pass& group, bool drawing);
// `entry` is its group, or else the pass again.
void CheckPass(const v1::Manifest& manifest, const Primitives& primitives, const v1::Pass& pass,
               const v1::Pass& entry, bool drawing);
void CheckBake(const v1::Manifest& manifest, const v1::Pass& pass);

}  // namespace throng::model
