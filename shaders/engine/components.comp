#version 450
// The components primitive, with the model's rules for what is connected.

#include "model.glsl"
#include "engine/union_find.glsl"
