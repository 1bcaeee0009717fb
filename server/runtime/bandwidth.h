#pragma once

#include <functional>

#include "server/base/limits.h"
#include "server/runtime/gpu_thread.h"

namespace throng::engine {

// From the GPU thread. Gives the bytes per second that a large copy reads and writes.
void MeasureBandwidth(GpuThread& thread, const Limits& limits,
                      std::function<void(double)> on_measured);

}  // namespace throng::engine
