#include "server/gpu/kernel.h"

#include <algorithm>

#include "server/gpu/context.h"

namespace throng::gpu {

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

Groups Folded(std::uint64_t groups) {
  constexpr std::uint64_t kGuaranteedPerAxis = 65'535;
  const std::uint64_t rows = std::max<std::uint64_t>(1, DivideUp(groups, kGuaranteedPerAxis));
  return {static_cast<std::uint32_t>(DivideUp(groups, rows)), static_cast<std::uint32_t>(rows), 1};
}

Kernel::Kernel(const Device& device, std::string name, std::span<const std::uint32_t> spirv)
    : state_(std::make_shared<KernelState>()) {
  const vk::raii::Device& vulkan = device.context().device;
  constexpr auto kCompute = vk::ShaderStageFlagBits::eCompute;
  Interface interface = Reflect(spirv);
  group_size_ = interface.group_size;
  state_->name = std::move(name);
  state_->bindings = std::move(interface.bindings);

  std::vector<vk::DescriptorSetLayoutBinding> bindings;
  bindings.reserve(state_->bindings.size());
  for (const Binding& binding : state_->bindings) {
    bindings.push_back({binding.index, DescriptorTypeOf(binding.kind), 1, kCompute});
  }
  state_->set_layout = vulkan.createDescriptorSetLayout(
      {.bindingCount = static_cast<std::uint32_t>(bindings.size()), .pBindings = bindings.data()});
  const vk::PushConstantRange constants{kCompute, 0, kConstantBytes};
  state_->layout = vulkan.createPipelineLayout({.setLayoutCount = 1,
                                                .pSetLayouts = &*state_->set_layout,
                                                .pushConstantRangeCount = 1,
                                                .pPushConstantRanges = &constants});
  const vk::raii::ShaderModule module =
      vulkan.createShaderModule({.codeSize = spirv.size_bytes(), .pCode = spirv.data()});
  state_->pipeline = vulkan.createComputePipeline(
      nullptr, {.stage = {.stage = kCompute, .module = *module, .pName = "main"},
                .layout = *state_->layout});
}

Groups Kernel::Cover(std::uint64_t items) const { return Folded(DivideUp(items, group_size_[0])); }

Groups Kernel::Cover(std::uint32_t width, std::uint32_t height) const {
  return {static_cast<std::uint32_t>(DivideUp(width, group_size_[0])),
          static_cast<std::uint32_t>(DivideUp(height, group_size_[1])), 1};
}

}  // namespace throng::gpu
