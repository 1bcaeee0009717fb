#pragma once

#include <cstdint>
#include <mutex>

#include "server/gpu/vulkan.h"

namespace throng::gpu {

// A GPU's copy engine, which works while kernels run. Any thread may use it.
class TransferQueue {
 public:
  TransferQueue(const vk::raii::Device& device, std::uint32_t family);

  // Copies to main memory, and blocks until that is done. The source must be finished. If it
  // throws, call it again.
  void Copy(vk::Buffer from, vk::Buffer to, const vk::BufferCopy& region);

 private:
  void Finish();

  const vk::raii::Device& device_;
  std::mutex mutex_;
  vk::raii::Queue queue_;
  vk::raii::CommandPool pool_;
  vk::raii::CommandBuffer commands_;
  vk::raii::Fence fence_;
  bool running_ = false;
};

}  // namespace throng::gpu
