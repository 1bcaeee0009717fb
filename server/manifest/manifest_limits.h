#pragma once

#include <string_view>

#include "throng/v1/manifest.pb.h"

// Bounds on a manifest, so that none can make the server work or allocate without end. Each throws
// Error with the limit.
namespace throng::model {

void CheckCounts(const v1::Manifest& manifest);
void CheckRange(const v1::Parameter& parameter);
// `cycles` is how often its primitive repeats within a run. The parameters that the sizes name must
// have been checked.
void CheckRuns(const v1::Model& model, const v1::Pass& pass, std::string_view cycles = "1");

}  // namespace throng::model
