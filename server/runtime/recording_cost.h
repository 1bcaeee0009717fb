#pragma once

#include "server/base/workers.h"
#include "server/simulation/simulation.h"

namespace throng::engine {

// The CPU time that a step takes on its way to the device: recording it, slicing it, making its
// Vulkan commands, and freeing all that. It times batches of many steps, as a GPU gets them, on a
// copy of the simulation. Nothing runs, so a software driver does not compete for the CPU.
Seconds MeasureRecordingCost(Simulation simulation);

}  // namespace throng::engine
