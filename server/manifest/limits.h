#pragma once

#include "throng/v1/manifest.pb.h"

// Bounds on a manifest, so that none can make the server work or allocate without end. Each throws
// Error with the limit.
namespace throng::model {

void CheckCounts(const v1::Manifest& manifest);
void CheckRange(const v1::Parameter& parameter);
// The parameters that the pass names must have been checked.
void CheckRuns(const v1::Model& model, const v1::Pass& pass);

}  // namespace throng::model
