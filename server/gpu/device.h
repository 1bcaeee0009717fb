#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "server/gpu/quirks.h"

namespace throng::gpu {

struct Context;

// The device has failed, and everything on it is gone.
class DeviceLost : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

struct DeviceOptions {
  // "auto", "gpu", "cpu", an index or a UUID.
  std::string choice = "auto";
  // Turns on the validation layer, with synchronization validation.
  bool validate = false;
  // In place of the driver's own, so that tests can run a GPU's kernels without one.
  std::optional<Quirks> quirks;
};

struct DeviceInfo {
  std::string name;
  std::string driver;
  std::string uuid;
  bool software = false;
  std::uint64_t memory_bytes = 0;
  std::uint64_t max_buffer_bytes = 0;
  std::uint64_t max_allocation_bytes = 0;
  std::uint32_t max_image_side = 0;
  // Whether a texel outside an image is as harmless as an index outside a buffer.
  bool robust_images = false;
  // About how many workgroups it takes to keep the whole device busy.
  std::uint32_t busy_groups = 0;
  Quirks quirks;
};

// One Vulkan device and its compute queue. It must outlive everything made from it.
class Device {
 public:
  // Throws Error when there is no driver, or no device that fits the choice.
  explicit Device(const DeviceOptions& options);
  ~Device();

  const DeviceInfo& info() const;
  // Device memory that no buffer or image of this process holds.
  std::uint64_t free_bytes() const;

  // For the other classes of this folder.
  Context& context() const { return *context_; }

 private:
  std::unique_ptr<Context> context_;
};

// How many warnings and errors the validation layer has logged in this process.
int ValidationMessageCount();

}  // namespace throng::gpu
