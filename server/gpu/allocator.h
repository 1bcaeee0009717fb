#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>

#include "server/gpu/device_info.h"
#include "server/gpu/free_ranges.h"
#include "server/gpu/vulkan.h"

namespace throng::gpu {

// Cuts the memory of buffers and images out of large blocks, because a driver is slow to allocate
// and may allow only 4,096 allocations. A block goes back to the driver as soon as it is empty.
// Any thread may use it.
class Allocator {
 public:
  struct Range {
    vk::DeviceMemory memory;
    std::uint64_t offset = 0;
    // Null in device memory.
    std::byte* mapped = nullptr;
  };

  // With `has_budget`, the device has VK_EXT_memory_budget.
  Allocator(vk::raii::PhysicalDevice physical, const vk::raii::Device& device, bool has_budget);

  // Throws Error, rather than go past the budget. The range is freed with its last pointer.
  std::shared_ptr<const Range> Allocate(const vk::MemoryRequirements& needs, Memory kind,
                                        bool for_image);

  // Of device memory: what buffers and images hold, and how much more the budget allows them.
  std::uint64_t used_bytes() const;
  std::uint64_t allowed_bytes() const;

 private:
  // What all ranges of a block have in common. Images beside buffers would need padding.
  struct Purpose {
    Memory kind;
    std::uint32_t memory_type;
    bool images;

    bool operator==(const Purpose&) const = default;
  };

  struct Block {
    Purpose purpose;
    vk::raii::DeviceMemory memory;
    std::byte* mapped;
    std::uint64_t bytes;
    FreeRanges free;
    std::uint64_t used_bytes = 0;
  };

  struct Place {
    std::list<Block>::iterator block;
    std::uint64_t offset;
    std::uint64_t bytes;
  };

  Place Reserve(const Purpose& purpose, const vk::MemoryRequirements& needs);
  void Free(const Place& place);
  Block NewBlock(const Purpose& purpose, std::uint64_t least_bytes) const;
  std::uint64_t SumOverDeviceBlocks(std::uint64_t Block::* figure) const;
  std::uint64_t UnspentBudget() const;

  vk::raii::PhysicalDevice physical_;
  const vk::raii::Device& device_;
  bool has_budget_;
  vk::PhysicalDeviceMemoryProperties properties_;
  mutable std::mutex mutex_;
  std::list<Block> blocks_;
};

// The largest heap that is local to the device.
std::uint32_t MainHeap(const vk::PhysicalDeviceMemoryProperties& memory);

}  // namespace throng::gpu
