#pragma once

#include "server/manifest/definition.h"

// The look parameters that every model has. They are declared in shaders/engine/darkroom.toml.
namespace throng::model {

inline constexpr const char* kDarkroomGroup = "Darkroom";
// The one that says what to colour agents by, and its choice for nothing.
inline constexpr const char* kColourBy = "colour_by";
inline constexpr const char* kOwnColours = "model";

// A model that has those parameters and nothing else.
const v1::Model& DarkroomParameters();

// Leaves out any whose name the model has taken. Its fields must have their columns.
void AddDarkroom(Definition& definition);

}  // namespace throng::model
