#include "server/gpu/recorder.h"

#include <algorithm>
#include <array>
#include <utility>

namespace throng::gpu {
namespace {

constexpr std::uint32_t kSetsPerPool = 64;
constexpr auto kLayout = vk::ImageLayout::eGeneral;

using Stage = vk::PipelineStageFlagBits;
using Access = vk::AccessFlagBits;

constexpr auto kWrites = Access::eShaderWrite | Access::eTransferWrite;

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

vk::ImageSubresourceRange AllOf(const Image& image) {
  return {vk::ImageAspectFlagBits::eColor, 0, 1, 0, std::max(image.shape().layers, 1U)};
}

vk::BufferImageCopy TightCopy(const Image& image, const Buffer& buffer) {
  return {.bufferOffset = buffer.offset(),
          .imageSubresource = {vk::ImageAspectFlagBits::eColor, 0, 0, AllOf(image).layerCount},
          .imageExtent = {image.shape().width, image.shape().height, 1}};
}

}  // namespace

Recorder::Recorder(const Context& owner)
    : context(owner),
      command_pool(context.device, {.flags = vk::CommandPoolCreateFlagBits::eTransient,
                                    .queueFamilyIndex = context.queue_family}),
      commands(std::move(context.device.allocateCommandBuffers(
          {.commandPool = *command_pool, .commandBufferCount = 1})[0])),
      fence(context.device.createFence({})) {}

void Recorder::Begin() {
  command_pool.reset();
  for (const auto& pool : descriptor_pools_) pool.reset();
  sets_ = 0;
  context.device.resetFences(*fence);
  commands.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
}

void Recorder::Add(const Command::Dispatch& dispatch) {
  Bind(dispatch);
  if (const auto* groups = std::get_if<Groups>(&dispatch.groups)) {
    commands.dispatch((*groups)[0], (*groups)[1], (*groups)[2]);
  } else {
    commands.dispatchIndirect(*std::get<Buffer>(dispatch.groups).state()->buffer, 0);
  }
  Barrier();
}

// At most three rectangles: the end of a row, whole rows, and the start of a row.
void Recorder::Add(const Command::Dispatch& dispatch, const Piece::Share& share) {
  Bind(dispatch);
  for (std::uint64_t next = share.first, left = share.count; left > 0;) {
    const std::uint32_t x = next % share.row_length;
    const std::uint32_t width = std::min<std::uint64_t>(left, share.row_length - x);
    const std::uint32_t height = width == share.row_length ? left / width : 1;
    commands.dispatchBase(x, next / share.row_length, 0, width, height, 1);
    Barrier();
    next += std::uint64_t{width} * height;
    left -= std::uint64_t{width} * height;
  }
}

void Recorder::Add(const Command::Zero& zero) const {
  if (const auto* image = std::get_if<Image>(&zero.target)) {
    if (zero.fresh) Transition(*image, vk::ImageLayout::eUndefined, kLayout);
    commands.clearColorImage(*image->state()->image, kLayout, {}, AllOf(*image));
  } else {
    const auto& buffer = std::get<Buffer>(zero.target);
    commands.fillBuffer(*buffer.state()->buffer, 0, buffer.size(), 0);
  }
  Barrier();
}

void Recorder::Add(const Command::Write& write) const {
  commands.updateBuffer<std::byte>(*write.target.state()->buffer, 0, write.bytes);
  Barrier();
}

void Recorder::Add(const Command::Transfer& transfer) const {
  const auto* from = std::get_if<Buffer>(&transfer.from);
  const auto* to = std::get_if<Buffer>(&transfer.to);
  if (from && to) {
    const vk::BufferCopy region{from->offset(), to->offset(), std::min(from->size(), to->size())};
    commands.copyBuffer(*from->state()->buffer, *to->state()->buffer, region);
  } else if (from) {
    const auto& image = std::get<Image>(transfer.to);
    constexpr auto kReceiving = vk::ImageLayout::eTransferDstOptimal;
    Transition(image, kLayout, kReceiving);
    commands.copyBufferToImage(*from->state()->buffer, *image.state()->image, kReceiving,
                               TightCopy(image, *from));
    Transition(image, kReceiving, kLayout);
  } else {
    const auto& image = std::get<Image>(transfer.from);
    const auto& buffer = std::get<Buffer>(transfer.to);
    constexpr auto kSending = vk::ImageLayout::eTransferSrcOptimal;
    Transition(image, kLayout, kSending);
    commands.copyImageToBuffer(*image.state()->image, kSending, *buffer.state()->buffer,
                               TightCopy(image, buffer));
    Transition(image, kSending, kLayout);
  }
  Barrier();
}

void Recorder::End() const {
  const vk::MemoryBarrier to_host{.srcAccessMask = Access::eTransferWrite,
                                  .dstAccessMask = Access::eHostRead};
  commands.pipelineBarrier(Stage::eTransfer, Stage::eHost, {}, to_host, {}, {});
  commands.end();
}

void Recorder::Submit() const {
  const std::scoped_lock lock(context.queue_mutex);
  context.queue.submit(vk::SubmitInfo{.commandBufferCount = 1, .pCommandBuffers = &*commands},
                       *fence);
}

vk::DescriptorSet Recorder::NewSet(const KernelState& kernel) {
  const std::size_t pool = sets_++ / kSetsPerPool;
  if (pool == descriptor_pools_.size()) descriptor_pools_.push_back(NewDescriptorPool(context));
  // Released from its wrapper, because the pool frees all of its sets at once.
  return context.device
      .allocateDescriptorSets({.descriptorPool = *descriptor_pools_[pool],
                               .descriptorSetCount = 1,
                               .pSetLayouts = &*kernel.set_layout})[0]
      .release();
}

void Recorder::Bind(const Command::Dispatch& dispatch) {
  const KernelState& kernel = *dispatch.kernel.state();
  const vk::DescriptorSet set = NewSet(kernel);
  std::array<vk::DescriptorBufferInfo, kMostBindings> buffers;
  std::array<vk::DescriptorImageInfo, kMostBindings> images;
  std::array<vk::WriteDescriptorSet, kMostBindings> writes;
  const auto count = static_cast<std::uint32_t>(kernel.bindings.size());
  for (std::uint32_t i = 0; i < count; ++i) {
    writes[i] = {.dstSet = set,
                 .dstBinding = kernel.bindings[i].index,
                 .descriptorCount = 1,
                 .descriptorType = DescriptorTypeOf(kernel.bindings[i].kind)};
    if (const auto* buffer = std::get_if<Buffer>(&dispatch.resources[i])) {
      buffers[i] = vk::DescriptorBufferInfo{*buffer->state()->buffer, 0, buffer->size()};
      writes[i].pBufferInfo = &buffers[i];
      writes[i].pTexelBufferView = &*buffer->state()->view;
    } else {
      images[i] = {.imageView = *std::get<Image>(dispatch.resources[i]).state()->view,
                   .imageLayout = kLayout};
      writes[i].pImageInfo = &images[i];
    }
  }
  context.device.updateDescriptorSets({count, writes.data()}, {});

  commands.bindPipeline(vk::PipelineBindPoint::eCompute, *kernel.pipeline);
  commands.bindDescriptorSets(vk::PipelineBindPoint::eCompute, *kernel.layout, 0, set, {});
  commands.pushConstants<std::byte>(*kernel.layout, vk::ShaderStageFlagBits::eCompute, 0,
                                    dispatch.constants);
}

// Passes form a chain, so finer barriers would buy no overlap.
void Recorder::Barrier() const {
  const vk::MemoryBarrier barrier{.srcAccessMask = kWrites,
                                  .dstAccessMask = kWrites | Access::eShaderRead |
                                                   Access::eUniformRead | Access::eTransferRead |
                                                   Access::eIndirectCommandRead};
  const auto stages = Stage::eComputeShader | Stage::eTransfer | Stage::eDrawIndirect;
  commands.pipelineBarrier(stages, stages, {}, barrier, {}, {});
}

void Recorder::Transition(const Image& image, vk::ImageLayout from, vk::ImageLayout to) const {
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
  commands.pipelineBarrier(stages, stages, {}, {}, {}, barrier);
}

}  // namespace throng::gpu
