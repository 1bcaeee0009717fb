#pragma once

#include <string>
#include <vector>

#include "throng/v1/manifest.pb.h"

// Bounds on a manifest, so that none can make the server work or allocate without end. Each throws
// Error with the limit.
namespace throng::model {

inline constexpr std::uint32_t kLongestField = 32;

void CheckCounts(const v1::Manifest& manifest);
void CheckRange(const v1::Parameter& parameter);
// For the parameter that has the name of a kind or of a set of links.
void CheckAgentCount(const v1::Parameter& parameter);
void CheckLength(const v1::Field& field);
// For a pass that runs as often as the product of these sizes, of which an empty one is 1. The
// parameters that they name must have been checked.
void CheckRuns(const v1::Model& model, const std::vector<std::string>& factors);

}  // namespace throng::model
