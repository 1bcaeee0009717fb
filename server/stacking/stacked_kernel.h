#pragma once

#include "server/gpu/device.h"
#include "server/gpu/kernel.h"

namespace throng::stacking {

// A kernel that does for many worlds at once what this one does for one. Its third axis counts the
// worlds, each binding takes a gpu::Stack, and a Row says what is particular to each world.
//
// It is the same SPIR-V with other addresses, so its arithmetic is the same, and no GLSL needs to
// know of it. The first call for a kernel takes a while. Throws Error if it cannot be done.
gpu::Kernel StackedKernel(const gpu::Device& device, const gpu::Kernel& kernel);

}  // namespace throng::stacking
