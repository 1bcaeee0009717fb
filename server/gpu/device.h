#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "server/gpu/device_info.h"

namespace throng::gpu {

struct Context;

struct DeviceOptions {
  // "auto", "gpu", "cpu", an index or a UUID.
  std::string choice = "auto";
  // Turns on the validation layer, with synchronization validation.
  bool validate = false;
  // Keeps what the driver's compiler says of each kernel, for ReportKernels.
  bool report_kernels = false;
  // In place of the driver's own, so that tests can run a GPU's kernels without one.
  std::optional<Quirks> quirks;
};

// One Vulkan device and its queues. It must outlive everything made from it.
class Device {
 public:
  // Throws Error when there is no driver, or no device that fits the choice.
  explicit Device(const DeviceOptions& options);
  ~Device();

  const DeviceInfo& info() const;
  // Device memory that this process's buffers and images hold.
  std::uint64_t used_bytes() const;
  // How much more they may take. It leaves out what other programs hold, if the driver tells.
  std::uint64_t free_bytes() const;

  // For the other classes of this folder.
  Context& context() const { return *context_; }

 private:
  std::unique_ptr<Context> context_;
};

// How many warnings and errors the validation layer has logged in this process.
int ValidationMessageCount();

}  // namespace throng::gpu
