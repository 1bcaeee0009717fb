#pragma once

#include <string>

#include "server/gpu/device.h"
#include "server/ops/health.h"

namespace throng::ops {

// The present figures of the engine, the device and the process, in Prometheus's text format. Any
// thread may ask, and it never waits for the engine.
std::string MetricsPage(const gpu::Device& device, const Health& health);

}  // namespace throng::ops
