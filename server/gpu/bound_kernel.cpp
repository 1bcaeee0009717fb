#include "server/gpu/bound_kernel.h"

#include <utility>

#include "server/gpu/vulkan_context.h"

namespace throng::gpu {

BoundKernel::BoundKernel(Kernel kernel, std::vector<Resource> resources)
    : kernel_(std::move(kernel)), resources_(std::move(resources)) {
  uses_.reserve(resources_.size());
  for (std::size_t i = 0; i < resources_.size(); ++i) {
    uses_.push_back({IdentityOf(resources_[i]), kernel_.state()->bindings[i].written});
  }
}

BoundKernel::~BoundKernel() {
  if (set_) kernel_.state()->sets.Return(set_);
}

vk::DescriptorSet BoundKernel::Set(const vk::raii::Device& device) const {
  if (set_) return set_;
  const std::size_t count = resources_.size();
  std::vector<vk::DescriptorBufferInfo> buffers(count);
  std::vector<vk::DescriptorImageInfo> images(count);
  std::vector<vk::WriteDescriptorSet> writes(count);
  set_ = kernel_.state()->sets.Take();
  for (std::size_t i = 0; i < count; ++i) {
    const Binding& binding = kernel_.state()->bindings[i];
    writes[i] = {.dstSet = set_,
                 .dstBinding = binding.index,
                 .descriptorCount = 1,
                 .descriptorType = DescriptorTypeOf(binding.kind)};
    if (const auto* buffer = std::get_if<Buffer>(&resources_[i])) {
      buffers[i] = vk::DescriptorBufferInfo{*buffer->state()->buffer, 0, buffer->size()};
      writes[i].pBufferInfo = &buffers[i];
      writes[i].pTexelBufferView = &*buffer->state()->view;
    } else {
      images[i] = {.imageView = *std::get<Image>(resources_[i]).state()->view,
                   .imageLayout = vk::ImageLayout::eGeneral};
      writes[i].pImageInfo = &images[i];
    }
  }
  device.updateDescriptorSets(writes, {});
  return set_;
}

}  // namespace throng::gpu
