#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "server/gpu/resources.h"

namespace throng::gpu {

// One buffer or image that holds the same resource of many worlds, each in a slot. Those worlds
// have only placeholders. A stack lives as long as any of its placeholders does.
class Stack : public std::enable_shared_from_this<Stack> {
 public:
  // No buffer is larger, so that a kernel knows an offset that is outside all of them.
  static constexpr std::uint64_t kMostBytes = 1 << 30;

  // The most slots that a stack of these can have.
  static std::uint64_t MostSlots(const DeviceInfo& device, const Resource& largest);

  // Every slot has room for the placeholder `largest`. Throws Error if the device has not.
  Stack(const Device& device, const Resource& largest, std::uint32_t slots);

  void Place(const Resource& placeholder, std::uint32_t slot);
  // Whether no placeholder has it, or the one that had is gone.
  bool IsVacant(std::uint32_t slot) const { return tenants_[slot].expired(); }

  const Resource& whole() const { return whole_; }
  // The bytes of a buffer's slot, or the layers of an image's.
  std::uint64_t stride() const { return stride_; }
  // The slots from `first` to `last`, with their padding.
  Resource Slots(std::uint32_t first, std::uint32_t last) const;

 private:
  Resource whole_;
  std::uint64_t stride_;
  std::vector<std::weak_ptr<const Placeholder>> tenants_;
};

// The part of its stack that a placeholder stands for. Any other resource stands for itself.
Resource Resolved(const Resource& resource);

}  // namespace throng::gpu
