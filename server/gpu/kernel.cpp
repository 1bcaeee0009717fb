#include "server/gpu/kernel.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "server/base/error.h"
#include "server/gpu/vulkan_context.h"

namespace throng::gpu {
namespace {

std::shared_ptr<KernelState> Build(const Device& device, std::string name,
                                   std::span<const std::uint32_t> spirv) {
  auto state = std::make_shared<KernelState>();
  const vk::raii::Device& vulkan = device.context().device;
  constexpr auto kCompute = vk::ShaderStageFlagBits::eCompute;
  Interface interface = Reflect(spirv);
  if (interface.bindings.size() > kMostBindings) {
    throw Invalid(
        "'{}' uses {} fields, grids and other buffers, and a pass can use {}; join some fields "
        "into a vec4",
        name, interface.bindings.size(), kMostBindings);
  }
  state->group_size = interface.group_size;
  state->name = std::move(name);
  state->bindings = std::move(interface.bindings);

  std::vector<vk::DescriptorSetLayoutBinding> bindings;
  bindings.reserve(state->bindings.size());
  for (const Binding& binding : state->bindings) {
    bindings.push_back({binding.index, DescriptorTypeOf(binding.kind), 1, kCompute});
  }
  state->set_layout = vulkan.createDescriptorSetLayout(
      {.bindingCount = static_cast<std::uint32_t>(bindings.size()), .pBindings = bindings.data()});
  const vk::PushConstantRange constants{kCompute, 0, kConstantBytes};
  state->layout = vulkan.createPipelineLayout({.setLayoutCount = 1,
                                               .pSetLayouts = &*state->set_layout,
                                               .pushConstantRangeCount = 1,
                                               .pPushConstantRanges = &constants});
  const vk::raii::ShaderModule module =
      vulkan.createShaderModule({.codeSize = spirv.size_bytes(), .pCode = spirv.data()});
  using Flag = vk::PipelineCreateFlagBits;
  vk::PipelineCreateFlags flags = Flag::eDispatchBase;
  if (device.context().reports_kernels) {
    flags |= Flag::eCaptureStatisticsKHR | Flag::eCaptureInternalRepresentationsKHR;
  }
  state->pipeline = vulkan.createComputePipeline(
      nullptr, {.flags = flags,
                .stage = {.stage = kCompute, .module = *module, .pName = "main"},
                .layout = *state->layout});
  return state;
}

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

Groups Folded(std::uint64_t groups) {
  constexpr std::uint64_t kGuaranteedPerAxis = 65'535;
  constexpr std::uint32_t kFoldedRow = 1024;
  if (groups <= kGuaranteedPerAxis) return {static_cast<std::uint32_t>(groups), 1, 1};
  return {kFoldedRow, static_cast<std::uint32_t>(DivideUp(groups, kFoldedRow)), 1};
}

Kernel::Kernel(const Device& device, std::string name, std::span<const std::uint32_t> spirv) {
  Context& context = device.context();
  std::string key = name + '\n';
  key.append(reinterpret_cast<const char*>(spirv.data()), spirv.size_bytes());
  {
    const std::scoped_lock lock(context.kernels_mutex);
    std::erase_if(context.kernels, [](const auto& entry) { return entry.second.expired(); });
    if (const auto known = context.kernels.find(key); known != context.kernels.end()) {
      state_ = known->second.lock();
    }
  }
  if (state_) return;
  state_ = Translating("build a kernel", [&] { return Build(device, std::move(name), spirv); });
  const std::scoped_lock lock(context.kernels_mutex);
  context.kernels[std::move(key)] = state_;
}

bool Kernel::Uses(std::string_view resource) const {
  return std::ranges::count(state_->bindings, resource, &Binding::name) > 0;
}

Groups Kernel::Cover(std::uint64_t items) const {
  return Folded(DivideUp(items, state_->group_size[0]));
}

Groups Kernel::Cover(std::uint32_t width, std::uint32_t height) const {
  return {static_cast<std::uint32_t>(DivideUp(width, state_->group_size[0])),
          static_cast<std::uint32_t>(DivideUp(height, state_->group_size[1])), 1};
}

}  // namespace throng::gpu
