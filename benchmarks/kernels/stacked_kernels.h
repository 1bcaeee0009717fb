#pragma once

#include <memory>
#include <string>
#include <vector>

#include "server/program/program.h"

namespace throng {

// Makes the stacked twin of each kernel that starts, steps and measures the model's presets.
// Returns a line for each twin in which the compiler has fused or split float arithmetic otherwise,
// so that a world could get other results in an ensemble than alone.
std::vector<std::string> StackKernels(const std::shared_ptr<const engine::Program>& program);

}  // namespace throng
