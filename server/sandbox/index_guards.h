#pragma once

#include "server/manifest/model_files.h"
#include "server/sandbox/spirv.h"

namespace throng::model {

// Clamps every index into an array of fixed length, a matrix or a vector. The device itself guards
// the rest: whole buffers and images.
//
// A module that was compiled with CHECKED and with its lines also gets calls of lib/checks.glsl
// wherever the model's files index anything, and notes the place before each call that they make.
void AddGuards(Module& module, const Files& model_files);

}  // namespace throng::model
