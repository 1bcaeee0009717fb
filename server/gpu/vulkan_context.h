#pragma once

// The Vulkan objects behind this folder's classes. Only its .cpp files include this.

#define VULKAN_HPP_NO_STRUCT_CONSTRUCTORS
#define VULKAN_HPP_NO_SETTERS
#define VULKAN_HPP_NO_SPACESHIP_OPERATOR
#define VULKAN_HPP_NO_SMART_HANDLE
#include <vulkan/vulkan_raii.hpp>

#include <array>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "server/base/error.h"
#include "server/gpu/device_info.h"
#include "server/gpu/reflection.h"

namespace throng::gpu {

// One block of memory, counted in Context::used_bytes while it lives.
class MemoryBlock {
 public:
  MemoryBlock(Context& context, const vk::MemoryRequirements& needs, Memory kind);
  ~MemoryBlock();
  const vk::raii::DeviceMemory& memory() const { return memory_; }

 private:
  vk::raii::DeviceMemory memory_ = nullptr;
  std::atomic<std::uint64_t>& used_bytes_;
  std::uint64_t counted_bytes_;
};

struct BufferState {
  std::unique_ptr<MemoryBlock> block;
  vk::raii::Buffer buffer = nullptr;
  vk::raii::BufferView view = nullptr;
  Memory kind = Memory::kDevice;
  std::uint64_t capacity = 0;
  std::byte* mapped = nullptr;
};

struct ImageState {
  std::unique_ptr<MemoryBlock> block;
  vk::raii::Image image = nullptr;
  vk::raii::ImageView view = nullptr;
};

struct KernelState {
  std::string name;
  std::vector<Binding> bindings;
  std::array<std::uint32_t, 3> group_size = {1, 1, 1};
  vk::raii::DescriptorSetLayout set_layout = nullptr;
  vk::raii::PipelineLayout layout = nullptr;
  vk::raii::Pipeline pipeline = nullptr;
};

struct Recorder;

struct Context {
  vk::raii::Context loader;
  vk::raii::Instance instance = nullptr;
  vk::raii::DebugUtilsMessengerEXT messenger = nullptr;
  vk::raii::Device device = nullptr;
  vk::raii::Queue queue = nullptr;
  mutable std::mutex queue_mutex;
  std::uint32_t queue_family = 0;
  vk::PhysicalDeviceMemoryProperties memory;
  // 0 when the queue has no clock.
  double milliseconds_per_tick = 0;
  // The bits of a timestamp that count. The clock wraps round within them.
  std::uint64_t tick_mask = 0;
  DeviceInfo info;
  bool reports_kernels = false;
  std::atomic<std::uint64_t> used_bytes = 0;

  std::mutex spares_mutex;
  std::vector<std::unique_ptr<BufferState>> spare_staging;
  std::vector<std::shared_ptr<Recorder>> spare_recorders;

  // By name and code, so that a model that is reloaded shares the kernels that have not changed.
  std::mutex kernels_mutex;
  std::map<std::string, std::weak_ptr<KernelState>> kernels;
};

vk::DescriptorType DescriptorTypeOf(Binding::Kind kind);

// Makes Vulkan calls, and throws their failures as this folder's own. Short of losing the device,
// a valid call can only fail for want of memory.
template <typename Calls>
auto Translating(std::string_view purpose, const Calls& calls) {
  try {
    return calls();
  } catch (const vk::DeviceLostError& error) {
    throw DeviceLost(error.what());
  } catch (const vk::SystemError& error) {
    throw Error(Error::Code::kTooLarge, "the device cannot {} ({})", purpose, error.what());
  }
}

}  // namespace throng::gpu
