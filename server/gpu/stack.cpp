#include "server/gpu/stack.h"

#include <algorithm>

#include "server/base/error.h"
#include "server/gpu/kernel.h"

namespace throng::gpu {
namespace {

// A buffer's slots begin at a multiple of the widest element that a kernel can index.
std::uint64_t StrideFor(const Resource& resource) {
  constexpr std::uint64_t kAlignment = 16;
  const auto* image = std::get_if<Image>(&resource);
  return image ? std::max(image->shape().layers, 1U)
               : kAlignment * DivideUp(std::get<Buffer>(resource).size(), kAlignment);
}

}  // namespace

std::uint64_t Stack::MostSlots(const DeviceInfo& device, const Resource& largest) {
  const std::uint64_t stride = StrideFor(largest);
  const auto* image = std::get_if<Image>(&largest);
  if (!image) return std::min(device.max_buffer_bytes, kMostBytes) / stride;
  const ImageShape& shape = image->shape();
  if (std::max(shape.width + shape.padding, shape.height) > device.max_image_side) return 0;
  // Drivers pad images.
  return std::min(device.max_image_layers / stride,
                  device.max_allocation_bytes / 2 / shape.bytes());
}

Stack::Stack(const Device& device, const Resource& largest, std::uint32_t slots)
    : stride_(StrideFor(largest)), tenants_(slots) {
  if (slots > MostSlots(device.info(), largest)) {
    throw Error(Error::Code::kTooLarge, "{} worlds of this size do not fit in one stack", slots);
  }
  if (const auto* image = std::get_if<Image>(&largest)) {
    ImageShape shape = image->shape();
    shape.layers = slots * stride_;
    whole_ = Image(device, shape);
    return;
  }
  // Where texel buffers are the fast way to read, stacked kernels take blocks of words from them
  // too.
  const auto& buffer = std::get<Buffer>(largest);
  const bool as_words =
      buffer.format() == Format::kNone && device.info().quirks.slow_storage_buffers;
  whole_ = Buffer(device, slots * stride_, buffer.placeholder()->kind,
                  as_words ? Format::kUint : buffer.format());
}

void Stack::Place(const Resource& placeholder, std::uint32_t slot) {
  const std::shared_ptr<Placeholder>& tenant = PlaceholderOf(placeholder);
  tenant->stack = shared_from_this();
  tenant->slot = slot;
  if (tenant->kind != Memory::kDevice) {
    tenant->contents = &std::get<Buffer>(whole_).contents()[slot * stride_];
  }
  tenants_[slot] = tenant;
}

Resource Stack::Slots(std::uint32_t first, std::uint32_t last) const {
  const std::uint64_t start = first * stride_;
  const std::uint64_t length = (last - first + 1) * stride_;
  if (const auto* image = std::get_if<Image>(&whole_)) return image->Layers(start, length);
  return std::get<Buffer>(whole_).Part(start, length);
}

Resource Resolved(const Resource& resource) {
  const std::shared_ptr<Placeholder>& placeholder = PlaceholderOf(resource);
  if (!placeholder) return resource;
  Resource slot = placeholder->stack->Slots(placeholder->slot, placeholder->slot);
  const auto* buffer = std::get_if<Buffer>(&resource);
  return buffer ? std::get<Buffer>(slot).Part(0, buffer->size()) : slot;
}

}  // namespace throng::gpu
