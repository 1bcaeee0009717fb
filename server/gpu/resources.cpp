#include "server/gpu/resources.h"

#include <algorithm>
#include <bit>

#include "server/base/error.h"
#include "server/gpu/kernel.h"
#include "server/gpu/vulkan_context.h"

namespace throng::gpu {
namespace {

constexpr std::size_t kMostSpares = 8;
constexpr std::uint64_t kLargestSpare = 16 << 20;

vk::Format ToVulkan(Format format) {
  switch (format) {
    case Format::kUint:
      return vk::Format::eR32Uint;
    case Format::kUint4:
      return vk::Format::eR32G32B32A32Uint;
    case Format::kFloat:
      return vk::Format::eR32Sfloat;
    case Format::kFloat2:
      return vk::Format::eR32G32Sfloat;
    case Format::kFloat4:
      return vk::Format::eR32G32B32A32Sfloat;
    case Format::kHalf4:
      return vk::Format::eR16G16B16A16Sfloat;
    case Format::kNone:
      break;
  }
  return vk::Format::eUndefined;
}

std::unique_ptr<BufferState> NewBuffer(Context& context, std::uint64_t bytes, Memory kind,
                                       Format format) {
  using Usage = vk::BufferUsageFlagBits;
  vk::BufferUsageFlags usage = Usage::eTransferSrc | Usage::eTransferDst;
  if (kind == Memory::kDevice) {
    usage |= Usage::eStorageBuffer | Usage::eUniformBuffer | Usage::eIndirectBuffer |
             Usage::eStorageTexelBuffer;
  }
  auto state = std::make_unique<BufferState>();
  state->kind = kind;
  state->capacity = bytes;
  vk::BufferCreateInfo create{.size = bytes, .usage = usage};
  if (context.queue_families.size() > 1) {
    create.sharingMode = vk::SharingMode::eConcurrent;
    create.queueFamilyIndexCount = context.queue_families.size();
    create.pQueueFamilyIndices = context.queue_families.data();
  }
  state->buffer = context.device.createBuffer(create);
  state->range =
      context.allocator->Allocate(state->buffer.getMemoryRequirements(), kind, /*for_image=*/false);
  state->buffer.bindMemory(state->range->memory, state->range->offset);
  if (format != Format::kNone) {
    state->view = context.device.createBufferView(
        {.buffer = *state->buffer, .format = ToVulkan(format), .range = VK_WHOLE_SIZE});
  }
  return state;
}

std::unique_ptr<ImageState> NewImage(Context& context, const ImageShape& shape) {
  auto state = std::make_unique<ImageState>();
  using Usage = vk::ImageUsageFlagBits;
  const std::uint32_t layers = std::max(shape.layers, 1U);
  state->image = context.device.createImage(
      {.imageType = vk::ImageType::e2D,
       .format = ToVulkan(shape.format),
       .extent = {shape.width + shape.padding, shape.height, 1},
       .mipLevels = 1,
       .arrayLayers = layers,
       .usage = Usage::eStorage | Usage::eSampled | Usage::eTransferSrc | Usage::eTransferDst});
  state->range = context.allocator->Allocate(state->image.getMemoryRequirements(), Memory::kDevice,
                                             /*for_image=*/true);
  state->image.bindMemory(state->range->memory, state->range->offset);
  state->view = context.device.createImageView(
      {.image = *state->image,
       .viewType = shape.layers == 0 ? vk::ImageViewType::e2D : vk::ImageViewType::e2DArray,
       .format = ToVulkan(shape.format),
       .subresourceRange = {vk::ImageAspectFlagBits::eColor, 0, 1, 0, layers}});
  return state;
}

std::string Allocating(std::uint64_t bytes) {
  return fmt::format("allocate {} MiB more", DivideUp(bytes, 1 << 20));
}

// A staging buffer that returns to the spares when its last handle goes.
std::shared_ptr<BufferState> BorrowStaging(Context& context, std::uint64_t bytes, Memory kind) {
  const std::uint64_t capacity = std::bit_ceil(std::max<std::uint64_t>(bytes, 4096));
  if (capacity > kLargestSpare) return NewBuffer(context, bytes, kind, Format::kNone);

  auto& spares = context.spare_staging;
  std::unique_ptr<BufferState> state;
  {
    const std::scoped_lock lock(context.spares_mutex);
    const auto spare = std::ranges::find_if(spares, [&](const auto& candidate) {
      return candidate->kind == kind && candidate->capacity == capacity;
    });
    if (spare != spares.end()) {
      state = std::move(*spare);
      spares.erase(spare);
    }
  }
  if (!state) state = NewBuffer(context, capacity, kind, Format::kNone);
  return {state.release(), [&context, &spares](BufferState* returned) {
            const std::scoped_lock lock(context.spares_mutex);
            spares.emplace_back(returned);
            if (spares.size() > kMostSpares) spares.erase(spares.begin());
          }};
}

}  // namespace

std::uint32_t BytesPerTexel(Format format) {
  if (format == Format::kFloat4 || format == Format::kUint4) return 16;
  return format == Format::kFloat2 || format == Format::kHalf4 ? 8 : 4;
}

Buffer::Buffer(const Device& device, std::uint64_t bytes, Memory kind, Format format)
    : size_(bytes), format_(format) {
  Translating(Allocating(bytes), [&] {
    state_ = kind == Memory::kDevice ? NewBuffer(device.context(), bytes, kind, format)
                                     : BorrowStaging(device.context(), bytes, kind);
  });
}

Buffer Buffer::AsPlaceholder(std::uint64_t bytes, Memory kind, Format format) {
  Buffer buffer;
  buffer.placeholder_ = std::make_shared<Placeholder>(Placeholder{kind});
  buffer.size_ = bytes;
  buffer.format_ = format;
  return buffer;
}

Buffer Buffer::Part(std::uint64_t offset, std::uint64_t bytes) const {
  Buffer part = *this;
  part.offset_ += offset;
  part.size_ = bytes;
  return part;
}

std::byte* Buffer::mapped() const {
  return placeholder_ ? placeholder_->contents : state_->range->mapped + offset_;
}

std::uint64_t ImageShape::bytes() const {
  return std::uint64_t{BytesPerTexel(format)} * width * height * std::max(layers, 1U);
}

const std::shared_ptr<Placeholder>& PlaceholderOf(const Resource& resource) {
  const auto* buffer = std::get_if<Buffer>(&resource);
  return buffer ? buffer->placeholder() : std::get<Image>(resource).placeholder();
}

const void* IdentityOf(const Resource& resource) {
  if (const auto& placeholder = PlaceholderOf(resource)) return placeholder.get();
  return std::visit([](const auto& it) -> const void* { return it.state().get(); }, resource);
}

Image::Image(const Device& device, const ImageShape& shape) : shape_(shape) {
  Translating(Allocating(shape.bytes()), [&] { state_ = NewImage(device.context(), shape); });
}

Image Image::AsPlaceholder(const ImageShape& shape) {
  Image image;
  image.placeholder_ = std::make_shared<Placeholder>();
  image.shape_ = shape;
  return image;
}

Image Image::Layers(std::uint32_t first, std::uint32_t count) const {
  Image part = *this;
  part.first_layer_ += first;
  part.shape_.layers = count;
  return part;
}

}  // namespace throng::gpu
