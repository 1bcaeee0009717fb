#include "server/gpu/recorder.h"

#include <algorithm>
#include <utility>

#include "server/gpu/bound_kernel.h"

namespace throng::gpu {
namespace {

constexpr auto kLayout = vk::ImageLayout::eGeneral;

using Stage = vk::PipelineStageFlagBits;
using Access = vk::AccessFlagBits;

constexpr auto kWrites = Access::eShaderWrite | Access::eTransferWrite;

vk::ImageSubresourceRange AllOf(const Image& image) {
  return {vk::ImageAspectFlagBits::eColor, 0, 1, image.first_layer(),
          std::max(image.shape().layers, 1U)};
}

vk::ImageSubresourceLayers LayersOf(const Image& image) {
  return {vk::ImageAspectFlagBits::eColor, 0, image.first_layer(), AllOf(image).layerCount};
}

vk::BufferImageCopy TightCopy(const Image& image, const Buffer& buffer) {
  return {.bufferOffset = buffer.offset(),
          .imageSubresource = LayersOf(image),
          .imageExtent = {image.shape().width, image.shape().height, 1}};
}

}  // namespace

vk::BufferCopy RegionOf(const Buffer& from, const Buffer& to) {
  return {from.offset(), to.offset(), std::min(from.size(), to.size())};
}

Recorder::Recorder(const Context& owner)
    : context(owner),
      command_pool(context.device, {.flags = vk::CommandPoolCreateFlagBits::eTransient,
                                    .queueFamilyIndex = context.queue_families[0]}),
      commands(std::move(context.device.allocateCommandBuffers(
          {.commandPool = *command_pool, .commandBufferCount = 1})[0])),
      fence(context.device.createFence({})) {}

void Recorder::Begin() {
  command_pool.reset();
  barriers_.Restart();
  kernel_ = nullptr;
  context.device.resetFences(*fence);
  commands.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
}

void Recorder::Add(const Command::Dispatch& dispatch) {
  Bind(dispatch);
  if (const auto* groups = std::get_if<Groups>(&dispatch.groups)) {
    Add(barriers_.BeforeKernel(dispatch.bound->uses()));
    commands.dispatch((*groups)[0], (*groups)[1], (*groups)[2]);
  } else {
    const BufferState& buffer = *std::get<Buffer>(dispatch.groups).state();
    Add(barriers_.BeforeKernel(dispatch.bound->uses(), &buffer));
    commands.dispatchIndirect(*buffer.buffer, 0);
  }
}

// At most five boxes: the ends of a row and of a world, whole worlds, whole rows, and part of a
// row.
void Recorder::Add(const Command::Dispatch& dispatch, const Piece::Share& share) {
  Bind(dispatch);
  const auto [columns, rows, worlds] = share.of;
  for (std::uint64_t next = share.first, left = share.count; left > 0;) {
    const std::uint32_t x = next % columns;
    const std::uint32_t y = next / columns % rows;
    Groups box = {1, 1, 1};
    box[0] = std::min<std::uint64_t>(left, columns - x);
    if (box[0] == columns) box[1] = std::min<std::uint64_t>(left / columns, rows - y);
    if (box[0] == columns && box[1] == rows) box[2] = left / columns / rows;
    Add(barriers_.BeforeKernel(dispatch.bound->uses()));
    commands.dispatchBase(x, y, next / columns / rows, box[0], box[1], box[2]);
    next += TotalOf(box);
    left -= TotalOf(box);
  }
}

void Recorder::Add(const Command::Zero& zero) {
  Add(barriers_.BeforeTransfer({{{IdentityOf(zero.target), true}}}));
  if (const auto* image = std::get_if<Image>(&zero.target)) {
    if (zero.fresh) Transition(*image, vk::ImageLayout::eUndefined, kLayout);
    commands.clearColorImage(*image->state()->image, kLayout, {}, AllOf(*image));
  } else {
    const auto& buffer = std::get<Buffer>(zero.target);
    commands.fillBuffer(*buffer.state()->buffer, buffer.offset(), buffer.size(), 0);
  }
}

void Recorder::Add(const Command::Write& write) {
  Add(barriers_.BeforeTransfer({{{write.target.state().get(), true}}}));
  commands.updateBuffer<std::byte>(*write.target.state()->buffer, 0, write.bytes);
}

void Recorder::Add(const Command::Transfer& transfer) {
  Add(barriers_.BeforeTransfer(
      {{{IdentityOf(transfer.from), false}, {IdentityOf(transfer.to), true}}}));
  const auto* from = std::get_if<Buffer>(&transfer.from);
  const auto* to = std::get_if<Buffer>(&transfer.to);
  const auto* source = std::get_if<Image>(&transfer.from);
  const auto* target = std::get_if<Image>(&transfer.to);
  constexpr auto kSending = vk::ImageLayout::eTransferSrcOptimal;
  constexpr auto kReceiving = vk::ImageLayout::eTransferDstOptimal;
  if (source) Transition(*source, kLayout, kSending);
  if (target) Transition(*target, kLayout, kReceiving);
  if (from && to) {
    commands.copyBuffer(*from->state()->buffer, *to->state()->buffer, RegionOf(*from, *to));
  } else if (from) {
    commands.copyBufferToImage(*from->state()->buffer, *target->state()->image, kReceiving,
                               TightCopy(*target, *from));
  } else if (to) {
    commands.copyImageToBuffer(*source->state()->image, kSending, *to->state()->buffer,
                               TightCopy(*source, *to));
  } else {
    commands.copyImage(*source->state()->image, kSending, *target->state()->image, kReceiving,
                       vk::ImageCopy{.srcSubresource = LayersOf(*source),
                                     .dstSubresource = LayersOf(*target),
                                     .extent = {source->shape().width, source->shape().height, 1}});
  }
  if (source) Transition(*source, kSending, kLayout);
  if (target) Transition(*target, kReceiving, kLayout);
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

void Recorder::Bind(const Command::Dispatch& dispatch) {
  constexpr auto kCompute = vk::PipelineBindPoint::eCompute;
  const KernelState& kernel = *dispatch.bound->kernel().state();
  if (std::exchange(kernel_, &kernel) != &kernel) commands.bindPipeline(kCompute, *kernel.pipeline);
  commands.bindDescriptorSets(kCompute, *kernel.layout, 0, dispatch.bound->Set(context.device), {});
  commands.pushConstants<std::byte>(*kernel.layout, vk::ShaderStageFlagBits::eCompute, 0,
                                    dispatch.constants);
}

void Recorder::Add(BarrierPlanner::Barrier barrier) const {
  const auto order = [&](vk::PipelineStageFlags before, vk::AccessFlags writes,
                         vk::PipelineStageFlags after, vk::AccessFlags uses) {
    const vk::MemoryBarrier memory{.srcAccessMask = writes, .dstAccessMask = uses};
    commands.pipelineBarrier(before, after, {}, memory, {}, {});
  };
  constexpr auto kByKernels = Access::eShaderRead | Access::eShaderWrite | Access::eUniformRead;
  constexpr auto kByTransfers = Access::eTransferRead | Access::eTransferWrite;
  constexpr auto kAll = Stage::eComputeShader | Stage::eTransfer | Stage::eDrawIndirect;
  switch (barrier) {
    using enum BarrierPlanner::Barrier;
    case kNone:
      return;
    case kBetweenKernels:
      return order(Stage::eComputeShader, Access::eShaderWrite, Stage::eComputeShader, kByKernels);
    case kBeforeIndirectKernel:
      return order(Stage::eComputeShader, Access::eShaderWrite,
                   Stage::eComputeShader | Stage::eDrawIndirect,
                   kByKernels | Access::eIndirectCommandRead);
    case kBetweenTransfers:
      return order(Stage::eTransfer, Access::eTransferWrite, Stage::eTransfer, kByTransfers);
    case kFull:
      return order(kAll, kWrites, kAll, kByKernels | kByTransfers | Access::eIndirectCommandRead);
  }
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
