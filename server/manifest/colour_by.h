#pragma once

#include "server/manifest/definition.h"

namespace throng::model {

// The look parameter that names a column to colour agents by, and its choice for none.
inline constexpr const char* kColourBy = "colour_by";
inline constexpr const char* kOwnColours = "model";

// Unless the model has a parameter of that name. Its fields must have their columns.
void AddColourBy(Definition& definition);

}  // namespace throng::model
