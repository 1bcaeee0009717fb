#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "server/base/error.h"
#include "server/base/limits.h"
#include "server/gpu/commands.h"
#include "server/gpu/resources.h"

namespace throng::engine {

struct BufferShape {
  std::uint64_t bytes = 0;
  gpu::Format format = gpu::Format::kNone;

  bool operator==(const BufferShape&) const = default;
};

// The shape of a buffer or image that is yet to be allocated.
struct Allocation {
  std::variant<BufferShape, gpu::ImageShape> shape;
  // The values that gave it its size, such as "agents = 1000", for the error if it is too large.
  std::string cause;

  std::uint64_t bytes() const;
  const gpu::ImageShape& image() const { return std::get<gpu::ImageShape>(shape); }
  bool operator==(const Allocation&) const = default;
};

// A refusal for want of device memory that others hold.
class NoRoom : public Error {
 public:
  NoRoom(std::uint64_t bytes, const Error& cause) : Error(cause), bytes_(bytes) {}

  // How much more would have to be free.
  std::uint64_t bytes() const { return bytes_; }

 private:
  std::uint64_t bytes_;
};

// All that a Storage is to hold, by the names that GLSL uses.
using Layout = std::map<std::string, Allocation, std::less<>>;

// Declares a buffer that several passes share, so that it is large enough for all.
void Widen(Layout& layout, const std::string& name, const Allocation& allocation);

// The buffers and images of one simulation, or of one view. A copy shares them.
class Storage {
 public:
  // Throws Error, with the figures, unless the device could hold the layout in place of this one.
  void CheckFits(const gpu::Device& device, const Limits& limits, const Layout& layout) const;

  // Makes the resources match the layout. What stays the same is kept, a resized buffer keeps its
  // start, and the rest is zero. If it throws, nothing has changed.
  void Fit(const gpu::Device& device, const Limits& limits, Layout layout,
           gpu::CommandList& commands);

  // Copies every resource to a new one, which takes its place.
  void Relocate(gpu::CommandList& commands);

  // Exchanges two resources of one shape, for a pass that reads one and writes the other.
  void Swap(const std::string& a, const std::string& b);

  // Its resources in order of name, which swaps rearrange.
  using Arrangement = std::shared_ptr<const std::vector<gpu::Resource>>;
  Arrangement arrangement();
  bool IsArranged(const Arrangement& arrangement) const;
  void Arrange(const Arrangement& arrangement);

  // Makes the next Fit give this name a new resource.
  void Release(const std::string& name);

  // Lets kernels reach another's resources through this one, until the next Fit.
  void Borrow(const Storage& other);

  void Clear(gpu::CommandList& commands) const;
  void Clear(std::string_view name, gpu::CommandList& commands) const;

  const Layout& layout() const { return layout_; }
  const gpu::Resources& resources() const { return resources_; }
  const gpu::Buffer& buffer(std::string_view name) const;
  const gpu::Image& image(std::string_view name) const;
  std::uint64_t bytes() const;

 private:
  bool Has(std::string_view name, const Allocation& allocation) const;
  const gpu::Resource& Get(std::string_view name) const;

  Layout layout_;
  gpu::Resources resources_;
  // The present one or null, so that most steps need not walk through the resources.
  Arrangement arrangement_;
};

}  // namespace throng::engine
