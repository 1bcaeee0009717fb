#include "server/gpu/commands.h"

#include <algorithm>
#include <array>
#include <limits>

#include "server/base/error.h"
#include "server/gpu/context.h"

namespace throng::gpu {
namespace {

constexpr std::uint32_t kSetsPerPool = 64;
constexpr std::uint32_t kQueriesPerPool = 256;
constexpr std::uint64_t kLeastReadbackBlock = 64 << 10;
constexpr auto kLayout = vk::ImageLayout::eGeneral;

using Stage = vk::PipelineStageFlagBits;
using Access = vk::AccessFlagBits;

constexpr auto kWrites = Access::eShaderWrite | Access::eTransferWrite;

std::unique_ptr<Recorder> TakeRecorder(Context& context) {
  std::unique_ptr<Recorder> recorder;
  if (const std::scoped_lock lock(context.spares_mutex); !context.spare_recorders.empty()) {
    recorder = std::move(context.spare_recorders.back());
    context.spare_recorders.pop_back();
  }
  if (recorder) {
    recorder->command_pool.reset();
    for (const auto& pool : recorder->descriptor_pools) pool.reset();
    context.device.resetFences(*recorder->fence);
    return recorder;
  }
  recorder = std::make_unique<Recorder>();
  recorder->command_pool =
      context.device.createCommandPool({.flags = vk::CommandPoolCreateFlagBits::eTransient,
                                        .queueFamilyIndex = context.queue_family});
  recorder->commands = std::move(context.device.allocateCommandBuffers(
      {.commandPool = *recorder->command_pool, .commandBufferCount = 1})[0]);
  recorder->fence = context.device.createFence({});
  return recorder;
}

vk::raii::DescriptorPool NewDescriptorPool(const Context& context) {
  using Type = vk::DescriptorType;
  constexpr std::uint32_t kCount = kSetsPerPool * kMostBindings;
  const std::array<vk::DescriptorPoolSize, 5> sizes = {{{Type::eUniformBuffer, kCount},
                                                        {Type::eStorageBuffer, kCount},
                                                        {Type::eStorageTexelBuffer, kCount},
                                                        {Type::eStorageImage, kCount},
                                                        {Type::eSampledImage, kCount}}};
  return context.device.createDescriptorPool(
      {.maxSets = kSetsPerPool, .poolSizeCount = sizes.size(), .pPoolSizes = sizes.data()});
}

bool Fits(const Resource& resource, Binding::Kind kind) {
  const auto* buffer = std::get_if<Buffer>(&resource);
  if (kind == Binding::Kind::kStorageImage || kind == Binding::Kind::kSampledImage) return !buffer;
  return buffer && (kind != Binding::Kind::kTexelBuffer || *buffer->state()->view);
}

const Resource& Find(const KernelState& kernel, const Binding& binding,
                     CommandList::Scopes scopes) {
  const std::string_view name = binding.name;
  for (const Resources* scope : scopes) {
    const auto found = scope->find(name.substr(0, name.find("__")));
    if (found != scope->end() && Fits(found->second, binding.kind)) return found->second;
  }
  throw Invalid("the pass '{}' uses '{}', which it cannot reach", kernel.name, name);
}

vk::ImageSubresourceRange AllOf(const Image& image) {
  return {vk::ImageAspectFlagBits::eColor, 0, 1, 0, std::max(image.shape().layers, 1U)};
}

void Transition(const Recorder& recorder, const Image& image, vk::ImageLayout from,
                vk::ImageLayout to) {
  const vk::ImageMemoryBarrier barrier{
      .srcAccessMask = kWrites,
      .dstAccessMask = kWrites | Access::eShaderRead | Access::eTransferRead,
      .oldLayout = from,
      .newLayout = to,
      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .image = *image.state()->image,
      .subresourceRange = AllOf(image)};
  const auto stages = Stage::eComputeShader | Stage::eTransfer;
  recorder.commands.pipelineBarrier(stages, stages, {}, {}, {}, barrier);
}

vk::BufferImageCopy TightCopyOf(const Image& image) {
  return {.imageSubresource = {vk::ImageAspectFlagBits::eColor, 0, 0, AllOf(image).layerCount},
          .imageExtent = {image.shape().width, image.shape().height, 1}};
}

}  // namespace

CommandList::CommandList(const Device& device, bool timed)
    : device_(device),
      recorder_(TakeRecorder(device.context())),
      timed_(timed && device.context().milliseconds_per_tick > 0) {
  recorder_->commands.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
}

CommandList::~CommandList() {
  const std::scoped_lock lock(device_.context().spares_mutex);
  device_.context().spare_recorders.push_back(std::move(recorder_));
}

void CommandList::Dispatch(const Kernel& kernel, const Groups& groups,
                           std::span<const std::byte> constants, Scopes scopes) {
  Bind(kernel, constants, scopes);
  recorder_->commands.dispatch(groups[0], groups[1], groups[2]);
  Barrier();
}

void CommandList::Dispatch(const Kernel& kernel, const Buffer& groups,
                           std::span<const std::byte> constants, Scopes scopes) {
  Bind(kernel, constants, scopes);
  in_use_.push_back(groups.state());
  recorder_->commands.dispatchIndirect(*groups.state()->buffer, 0);
  Barrier();
}

void CommandList::Bind(const Kernel& kernel, std::span<const std::byte> constants, Scopes scopes) {
  const Context& context = device_.context();
  const KernelState& state = *kernel.state();
  in_use_.push_back(kernel.state());
  if (!labels_.empty()) ++labels_.back().dispatches;

  auto& pools = recorder_->descriptor_pools;
  const std::size_t pool = sets_++ / kSetsPerPool;
  if (pool == pools.size()) pools.push_back(NewDescriptorPool(context));
  // Released from its wrapper, because the pool frees all of its sets at once.
  const vk::DescriptorSet set = context.device
                                    .allocateDescriptorSets({.descriptorPool = *pools[pool],
                                                             .descriptorSetCount = 1,
                                                             .pSetLayouts = &*state.set_layout})[0]
                                    .release();

  std::array<vk::DescriptorBufferInfo, kMostBindings> buffers;
  std::array<vk::DescriptorImageInfo, kMostBindings> images;
  std::array<vk::WriteDescriptorSet, kMostBindings> writes;
  std::uint32_t count = 0;
  for (const Binding& binding : state.bindings) {
    vk::WriteDescriptorSet& write = writes[count];
    write = {.dstSet = set,
             .dstBinding = binding.index,
             .descriptorCount = 1,
             .descriptorType = DescriptorTypeOf(binding.kind)};
    const Resource& resource = Find(state, binding, scopes);
    if (const auto* buffer = std::get_if<Buffer>(&resource)) {
      write.pBufferInfo =
          &(buffers[count] = vk::DescriptorBufferInfo{*buffer->state()->buffer, 0, buffer->size()});
      write.pTexelBufferView = &*buffer->state()->view;
      in_use_.push_back(buffer->state());
    } else {
      const auto& image = std::get<Image>(resource).state();
      write.pImageInfo = &(images[count] = {.imageView = *image->view, .imageLayout = kLayout});
      in_use_.push_back(image);
    }
    ++count;
  }
  context.device.updateDescriptorSets({count, writes.data()}, {});

  const vk::raii::CommandBuffer& commands = recorder_->commands;
  commands.bindPipeline(vk::PipelineBindPoint::eCompute, *state.pipeline);
  commands.bindDescriptorSets(vk::PipelineBindPoint::eCompute, *state.layout, 0, set, {});
  std::array<std::byte, kConstantBytes> padded{};
  std::ranges::copy(constants, padded.begin());
  commands.pushConstants<std::byte>(*state.layout, vk::ShaderStageFlagBits::eCompute, 0, padded);
}

// Passes form a chain, so finer barriers would buy no overlap.
void CommandList::Barrier() {
  const vk::MemoryBarrier barrier{.srcAccessMask = kWrites,
                                  .dstAccessMask = kWrites | Access::eShaderRead |
                                                   Access::eUniformRead | Access::eTransferRead |
                                                   Access::eIndirectCommandRead};
  const auto stages = Stage::eComputeShader | Stage::eTransfer | Stage::eDrawIndirect;
  recorder_->commands.pipelineBarrier(stages, stages, {}, barrier, {}, {});
}

void CommandList::Initialise(const Image& image) {
  Transition(*recorder_, image, vk::ImageLayout::eUndefined, kLayout);
  Clear(image);
}

void CommandList::Clear(const Image& image) {
  in_use_.push_back(image.state());
  recorder_->commands.clearColorImage(*image.state()->image, kLayout, {}, AllOf(image));
  Barrier();
}

void CommandList::Clear(const Buffer& buffer) {
  in_use_.push_back(buffer.state());
  recorder_->commands.fillBuffer(*buffer.state()->buffer, 0, buffer.size(), 0);
  Barrier();
}

void CommandList::Update(const Buffer& buffer, std::span<const std::byte> bytes) {
  in_use_.push_back(buffer.state());
  recorder_->commands.updateBuffer<std::byte>(
      *buffer.state()->buffer, 0, {static_cast<std::uint32_t>(bytes.size()), bytes.data()});
  Barrier();
}

void CommandList::Copy(const Buffer& from, const Buffer& to) {
  in_use_.insert(in_use_.end(), {from.state(), to.state()});
  const vk::BufferCopy region{from.offset(), to.offset(), std::min(from.size(), to.size())};
  recorder_->commands.copyBuffer(*from.state()->buffer, *to.state()->buffer, region);
  Barrier();
}

void CommandList::Copy(const Buffer& from, const Image& to) {
  in_use_.insert(in_use_.end(), {from.state(), to.state()});
  constexpr auto kReceiving = vk::ImageLayout::eTransferDstOptimal;
  Transition(*recorder_, to, kLayout, kReceiving);
  recorder_->commands.copyBufferToImage(*from.state()->buffer, *to.state()->image, kReceiving,
                                        TightCopyOf(to));
  Transition(*recorder_, to, kReceiving, kLayout);
}

Buffer CommandList::Read(const Buffer& buffer) {
  const std::uint64_t bytes = buffer.size();
  if (readback_space_.size() < bytes) {
    readback_space_ = Buffer(device_, std::max(bytes, kLeastReadbackBlock), Memory::kReadback);
  }
  Buffer staging = readback_space_.Part(0, bytes);
  // What comes next may be read as a struct of vectors.
  constexpr std::uint64_t kAlignment = 16;
  const std::uint64_t taken =
      std::min(DivideUp(bytes, kAlignment) * kAlignment, readback_space_.size());
  readback_space_ = readback_space_.Part(taken, readback_space_.size() - taken);
  Copy(buffer, staging);
  return staging;
}

Buffer CommandList::Read(const Image& image) {
  Buffer staging(device_, image.shape().bytes(), Memory::kReadback);
  in_use_.insert(in_use_.end(), {image.state(), staging.state()});
  constexpr auto kSending = vk::ImageLayout::eTransferSrcOptimal;
  Transition(*recorder_, image, kLayout, kSending);
  recorder_->commands.copyImageToBuffer(*image.state()->image, kSending, *staging.state()->buffer,
                                        TightCopyOf(image));
  Transition(*recorder_, image, kSending, kLayout);
  Barrier();
  return staging;
}

void CommandList::Label(std::string_view label) {
  if (!timed_) return;
  WriteTimestamp();
  labels_.push_back({std::string(label)});
}

void CommandList::WriteTimestamp() {
  auto& pools = recorder_->query_pools;
  const std::size_t pool = labels_.size() / kQueriesPerPool;
  const std::uint32_t query = labels_.size() % kQueriesPerPool;
  if (pool == pools.size()) {
    pools.push_back(device_.context().device.createQueryPool(
        {.queryType = vk::QueryType::eTimestamp, .queryCount = kQueriesPerPool}));
  }
  if (query == 0) recorder_->commands.resetQueryPool(*pools[pool], 0, kQueriesPerPool);
  recorder_->commands.writeTimestamp(Stage::eBottomOfPipe, *pools[pool], query);
}

void CommandList::Submit() {
  if (!labels_.empty()) WriteTimestamp();
  const vk::MemoryBarrier to_host{.srcAccessMask = Access::eTransferWrite,
                                  .dstAccessMask = Access::eHostRead};
  recorder_->commands.pipelineBarrier(Stage::eTransfer, Stage::eHost, {}, to_host, {}, {});
  recorder_->commands.end();
  device_.context().queue.submit(
      vk::SubmitInfo{.commandBufferCount = 1, .pCommandBuffers = &*recorder_->commands},
      *recorder_->fence);
}

void CommandList::Wait() {
  // With no time limit it either succeeds or throws.
  std::ignore = device_.context().device.waitForFences(*recorder_->fence, VK_TRUE,
                                                       std::numeric_limits<std::uint64_t>::max());
}

std::vector<Timing> CommandList::timings() const {
  if (labels_.empty()) return {};
  std::vector<std::uint64_t> ticks;
  while (ticks.size() <= labels_.size()) {
    const auto count = std::min<std::uint32_t>(kQueriesPerPool, labels_.size() + 1 - ticks.size());
    const auto [result, values] =
        recorder_->query_pools[ticks.size() / kQueriesPerPool].getResults<std::uint64_t>(
            0, count, count * sizeof(std::uint64_t), sizeof(std::uint64_t),
            vk::QueryResultFlagBits::e64 | vk::QueryResultFlagBits::eWait);
    ticks.insert(ticks.end(), values.begin(), values.end());
  }
  std::vector<Timing> timings;
  timings.reserve(labels_.size());
  for (std::size_t i = 0; i < labels_.size(); ++i) {
    if (labels_[i].label.empty()) continue;
    timings.emplace_back(labels_[i]).milliseconds =
        static_cast<double>(ticks[i + 1] - ticks[i]) * device_.context().milliseconds_per_tick;
  }
  return timings;
}

}  // namespace throng::gpu
