#pragma once

#include "server/manifest/definition.h"
#include "server/manifest/parameters.h"

// The look parameters that every model has. They are declared in shaders/engine/darkroom.toml.
namespace throng::model {

// The one that says what to colour agents by, and its choice for nothing.
inline constexpr const char* kColourBy = "colour_by";
inline constexpr const char* kOwnColours = "model";

// A model that has those parameters and nothing else.
const v1::Model& DarkroomParameters();

// Leaves out any whose name the model has taken. Its fields must have their columns.
void AddDarkroom(Definition& definition);

// For the values of a scene or a checkpoint that Throng has written, which lists every parameter.
// If it is from before the darkroom, this adds the settings that give the look that it had.
Values WithStoredLook(Values values, const v1::Model& model);

}  // namespace throng::model
