#pragma once

#include <mutex>
#include <span>
#include <vector>

#include "server/gpu/reflection.h"
#include "server/gpu/vulkan.h"

namespace throng::gpu {

vk::DescriptorType DescriptorTypeOf(Binding::Kind kind);

// The descriptor sets of one kernel, which are used again and again. Any thread may use it.
class DescriptorSets {
 public:
  DescriptorSets(const vk::raii::Device& device, std::span<const Binding> bindings);

  const vk::DescriptorSetLayout& layout() const { return *layout_; }

  vk::DescriptorSet Take();
  // Once the device has finished with it.
  void Return(vk::DescriptorSet set);

 private:
  void AddPool();

  const vk::raii::Device& device_;
  vk::raii::DescriptorSetLayout layout_ = nullptr;
  std::vector<vk::DescriptorPoolSize> pool_sizes_;
  std::mutex mutex_;
  std::vector<vk::raii::DescriptorPool> pools_;
  std::vector<vk::DescriptorSet> spares_;
};

}  // namespace throng::gpu
