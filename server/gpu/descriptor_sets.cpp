#include "server/gpu/descriptor_sets.h"

#include <array>
#include <utility>

namespace throng::gpu {
namespace {

constexpr std::uint32_t kSetsPerPool = 16;

}  // namespace

vk::DescriptorType DescriptorTypeOf(Binding::Kind kind) {
  switch (kind) {
    case Binding::Kind::kUniformBuffer:
      return vk::DescriptorType::eUniformBuffer;
    case Binding::Kind::kTexelBuffer:
      return vk::DescriptorType::eStorageTexelBuffer;
    case Binding::Kind::kStorageImage:
      return vk::DescriptorType::eStorageImage;
    case Binding::Kind::kSampledImage:
      return vk::DescriptorType::eSampledImage;
    case Binding::Kind::kStorageBuffer:
      break;
  }
  return vk::DescriptorType::eStorageBuffer;
}

DescriptorSets::DescriptorSets(const vk::raii::Device& device, std::span<const Binding> bindings)
    : device_(device) {
  std::vector<vk::DescriptorSetLayoutBinding> slots;
  for (const Binding& binding : bindings) {
    const vk::DescriptorType type = DescriptorTypeOf(binding.kind);
    slots.push_back({binding.index, type, 1, vk::ShaderStageFlagBits::eCompute});
    pool_sizes_.push_back({type, kSetsPerPool});
  }
  layout_ = device.createDescriptorSetLayout(
      {.bindingCount = static_cast<std::uint32_t>(slots.size()), .pBindings = slots.data()});
}

vk::DescriptorSet DescriptorSets::Take() {
  const std::scoped_lock lock(mutex_);
  if (spares_.empty()) AddPool();
  const vk::DescriptorSet set = spares_.back();
  spares_.pop_back();
  return set;
}

void DescriptorSets::Return(vk::DescriptorSet set) {
  const std::scoped_lock lock(mutex_);
  spares_.push_back(set);
}

void DescriptorSets::AddPool() {
  vk::raii::DescriptorPool pool =
      device_.createDescriptorPool({.maxSets = kSetsPerPool,
                                    .poolSizeCount = static_cast<std::uint32_t>(pool_sizes_.size()),
                                    .pPoolSizes = pool_sizes_.data()});
  std::array<vk::DescriptorSetLayout, kSetsPerPool> layouts;
  layouts.fill(layout());
  // Released from their wrappers, because the pool frees all of its sets at once.
  for (auto& set : device_.allocateDescriptorSets({.descriptorPool = *pool,
                                                   .descriptorSetCount = kSetsPerPool,
                                                   .pSetLayouts = layouts.data()})) {
    spares_.push_back(set.release());
  }
  pools_.push_back(std::move(pool));
}

}  // namespace throng::gpu
