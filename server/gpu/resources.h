#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <variant>

#include "server/gpu/device.h"

// Buffers and images are shared handles. A command list keeps those that it uses alive,
// so they can be dropped or replaced at any time. Making one throws Error when memory runs out.
namespace throng::gpu {

struct BufferState;
struct ImageState;
struct Placeholder;

enum class Format { kNone, kUint, kUint4, kFloat, kFloat2, kFloat4, kHalf4 };

std::uint32_t BytesPerTexel(Format format);

class Buffer {
 public:
  Buffer() = default;
  // Device memory is for kernels. The other kinds are for staging, and come from a ring of spares.
  // With a format, kernels can also use it as an imageBuffer.
  Buffer(const Device& device, std::uint64_t bytes, Memory kind = Memory::kDevice,
         Format format = Format::kNone);

  // One with no memory of its own. See stack.h.
  static Buffer AsPlaceholder(std::uint64_t bytes, Memory kind, Format format = Format::kNone);

  std::uint64_t size() const { return size_; }
  Format format() const { return format_; }

  // Some of its bytes, as a buffer that can be cleared, and copied to and from.
  Buffer Part(std::uint64_t offset, std::uint64_t bytes) const;
  std::uint64_t offset() const { return offset_; }

  // The contents of a staging buffer.
  template <typename T = std::byte>
  std::span<T> contents() const {
    return {reinterpret_cast<T*>(mapped()), size_ / sizeof(T)};
  }

  const std::shared_ptr<BufferState>& state() const { return state_; }
  const std::shared_ptr<Placeholder>& placeholder() const { return placeholder_; }

 private:
  std::byte* mapped() const;

  std::shared_ptr<BufferState> state_;
  std::shared_ptr<Placeholder> placeholder_;
  std::uint64_t offset_ = 0;
  std::uint64_t size_ = 0;
  Format format_ = Format::kNone;
};

struct ImageShape {
  Format format = Format::kNone;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  // 0 for a plain image, otherwise the length of an image array.
  std::uint32_t layers = 0;
  // Unused texels at the end of each row. Copies skip them, but imageSize() counts them.
  std::uint32_t padding = 0;

  std::uint64_t bytes() const;
  // The 32-bit values of a texel, over all layers.
  std::uint32_t channels() const { return layers > 0 ? layers : BytesPerTexel(format) / 4; }
  bool operator==(const ImageShape&) const = default;
};

class Image {
 public:
  Image() = default;
  // Its first use must be CommandList::Initialise.
  Image(const Device& device, const ImageShape& shape);

  // One with no memory of its own. See stack.h.
  static Image AsPlaceholder(const ImageShape& shape);

  const ImageShape& shape() const { return shape_; }

  // Some of its layers, as an image that can be cleared, and copied to and from.
  Image Layers(std::uint32_t first, std::uint32_t count) const;
  std::uint32_t first_layer() const { return first_layer_; }

  const std::shared_ptr<ImageState>& state() const { return state_; }
  const std::shared_ptr<Placeholder>& placeholder() const { return placeholder_; }

 private:
  std::shared_ptr<ImageState> state_;
  std::shared_ptr<Placeholder> placeholder_;
  ImageShape shape_;
  std::uint32_t first_layer_ = 0;
};

using Resource = std::variant<Buffer, Image>;

class Stack;

// Where a buffer or image with no memory of its own lies, once it has been given a slot. See
// stack.h.
struct Placeholder {
  Memory kind = Memory::kDevice;
  std::shared_ptr<const Stack> stack;
  std::uint32_t slot = 0;
  // Of that slot, in a stack of staging buffers.
  std::byte* contents = nullptr;
};

// The same for all handles of one buffer or image, and for its parts.
const void* IdentityOf(const Resource& resource);

// Null for a real one.
const std::shared_ptr<Placeholder>& PlaceholderOf(const Resource& resource);

// By the names that GLSL gives them.
using Resources = std::map<std::string, Resource, std::less<>>;

}  // namespace throng::gpu
