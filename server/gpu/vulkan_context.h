#pragma once

// The Vulkan objects behind this folder's classes. Only its .cpp files include this.

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "server/gpu/allocator.h"
#include "server/gpu/descriptor_sets.h"
#include "server/gpu/device_info.h"
#include "server/gpu/reflection.h"
#include "server/gpu/transfer_queue.h"
#include "server/gpu/vulkan.h"

namespace throng::gpu {

struct BufferState {
  std::shared_ptr<const Allocator::Range> range;
  vk::raii::Buffer buffer = nullptr;
  vk::raii::BufferView view = nullptr;
  Memory kind = Memory::kDevice;
  std::uint64_t capacity = 0;
};

struct ImageState {
  std::shared_ptr<const Allocator::Range> range;
  vk::raii::Image image = nullptr;
  vk::raii::ImageView view = nullptr;
};

struct KernelState {
  std::string name;
  std::vector<std::uint32_t> spirv;
  std::vector<Binding> bindings;
  std::array<std::uint32_t, 3> group_size = {1, 1, 1};
  DescriptorSets sets;
  vk::raii::PipelineLayout layout = nullptr;
  vk::raii::Pipeline pipeline = nullptr;
  std::mutex stacked_mutex;
  std::shared_ptr<KernelState> stacked;
};

struct Recorder;

struct Context {
  vk::raii::Context loader;
  vk::raii::Instance instance = nullptr;
  vk::raii::DebugUtilsMessengerEXT messenger = nullptr;
  vk::raii::Device device = nullptr;
  // That of the compute queue, then that of the transfer queue if there is one.
  std::vector<std::uint32_t> queue_families;
  vk::raii::Queue queue = nullptr;
  mutable std::mutex queue_mutex;
  std::unique_ptr<TransferQueue> transfer_queue;
  std::unique_ptr<Allocator> allocator;
  vk::PhysicalDeviceLimits limits;
  // 0 when the queue has no clock.
  double milliseconds_per_tick = 0;
  // The bits of a timestamp that count. The clock wraps round within them.
  std::uint64_t tick_mask = 0;
  DeviceInfo info;
  bool reports_kernels = false;

  std::mutex spares_mutex;
  std::vector<std::unique_ptr<BufferState>> spare_staging;
  std::vector<std::shared_ptr<Recorder>> spare_recorders;

  // By name and code, so that a model that is reloaded shares the kernels that have not changed.
  std::mutex kernels_mutex;
  std::map<std::string, std::weak_ptr<KernelState>> kernels;
};

}  // namespace throng::gpu
