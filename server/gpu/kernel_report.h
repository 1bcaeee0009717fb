#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "server/gpu/device.h"
#include "server/gpu/kernel.h"

namespace throng::gpu {

// What a driver's compiler says of a kernel. Each driver chooses its own keys.
struct KernelReport {
  std::string name;
  std::map<std::string, std::uint64_t> counts;
  std::map<std::string, std::string> listings;
};

// These need DeviceOptions::report_kernels.
KernelReport ReportKernel(const Device& device, const Kernel& kernel);
// One for each kernel that exists, in order of name.
std::vector<KernelReport> ReportKernels(const Device& device);

}  // namespace throng::gpu
