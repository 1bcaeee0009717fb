#include "server/gpu/kernel.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "server/base/error.h"
#include "server/gpu/vulkan_context.h"

namespace throng::gpu {
namespace {

void CheckBindings(const vk::PhysicalDeviceLimits& limits, std::string_view name,
                   std::span<const Binding> bindings) {
  const auto count = [&](Binding::Kind kind) {
    return std::ranges::count(bindings, kind, &Binding::kind);
  };
  const auto require = [&](std::size_t used, std::uint32_t most) {
    if (used <= most) return;
    throw Invalid(
        "'{}' uses {} fields, grids and other buffers, and this device allows a pass {} of their "
        "kind; join some fields into a vec4",
        name, used, most);
  };
  using enum Binding::Kind;
  require(count(kStorageBuffer), limits.maxPerStageDescriptorStorageBuffers);
  require(count(kTexelBuffer) + count(kStorageImage), limits.maxPerStageDescriptorStorageImages);
  require(bindings.size(), limits.maxPerStageResources);
}

std::shared_ptr<KernelState> Build(const Device& device, std::string name,
                                   std::span<const std::uint32_t> spirv) {
  const vk::raii::Device& vulkan = device.context().device;
  constexpr auto kCompute = vk::ShaderStageFlagBits::eCompute;
  const Interface interface = Reflect(spirv);
  CheckBindings(device.context().limits, name, interface.bindings);
  std::shared_ptr<KernelState> state(new KernelState{std::move(name),
                                                     {spirv.begin(), spirv.end()},
                                                     interface.bindings,
                                                     interface.group_size,
                                                     {vulkan, interface.bindings}});

  const vk::PushConstantRange constants{kCompute, 0, kConstantBytes};
  state->layout = vulkan.createPipelineLayout({.setLayoutCount = 1,
                                               .pSetLayouts = &state->sets.layout(),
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

const std::string& Kernel::name() const { return state_->name; }

std::span<const std::uint32_t> Kernel::spirv() const { return state_->spirv; }

std::span<const Binding> Kernel::bindings() const { return state_->bindings; }

bool Kernel::Uses(std::string_view resource) const {
  return std::ranges::count(state_->bindings, resource, &Binding::name) > 0;
}

Kernel Kernel::Stacked(const Device& device,
                       const std::function<std::vector<std::uint32_t>()>& make_spirv) const {
  const std::scoped_lock lock(state_->stacked_mutex);
  if (!state_->stacked) state_->stacked = Kernel(device, name() + ", stacked", make_spirv()).state_;
  Kernel stacked;
  stacked.state_ = state_->stacked;
  return stacked;
}

Groups Kernel::Cover(std::uint64_t items) const {
  return Folded(DivideUp(items, state_->group_size[0]));
}

Groups Kernel::Cover(std::uint32_t width, std::uint32_t height) const {
  return {static_cast<std::uint32_t>(DivideUp(width, state_->group_size[0])),
          static_cast<std::uint32_t>(DivideUp(height, state_->group_size[1])), 1};
}

}  // namespace throng::gpu
