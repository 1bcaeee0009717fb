#include "server/gpu/transfer_queue.h"

#include <limits>
#include <tuple>
#include <utility>

namespace throng::gpu {

TransferQueue::TransferQueue(const vk::raii::Device& device, std::uint32_t family)
    : device_(device),
      queue_(device.getQueue(family, 0)),
      pool_(device, {.queueFamilyIndex = family}),
      commands_(std::move(
          device.allocateCommandBuffers({.commandPool = *pool_, .commandBufferCount = 1})[0])),
      fence_(device.createFence({})) {}

void TransferQueue::Copy(vk::Buffer from, vk::Buffer to, const vk::BufferCopy& region) {
  const std::scoped_lock lock(mutex_);
  // A call that threw may have left its copy running.
  Finish();
  pool_.reset();
  device_.resetFences(*fence_);
  commands_.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
  commands_.copyBuffer(from, to, region);
  const vk::MemoryBarrier to_host{.srcAccessMask = vk::AccessFlagBits::eTransferWrite,
                                  .dstAccessMask = vk::AccessFlagBits::eHostRead};
  commands_.pipelineBarrier(vk::PipelineStageFlagBits::eTransfer, vk::PipelineStageFlagBits::eHost,
                            {}, to_host, {}, {});
  commands_.end();
  queue_.submit(vk::SubmitInfo{.commandBufferCount = 1, .pCommandBuffers = &*commands_}, *fence_);
  running_ = true;
  Finish();
}

void TransferQueue::Finish() {
  if (!running_) return;
  std::ignore = device_.waitForFences(*fence_, VK_TRUE, std::numeric_limits<std::uint64_t>::max());
  running_ = false;
}

}  // namespace throng::gpu
