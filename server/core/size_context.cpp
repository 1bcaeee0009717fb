#include "server/core/size_context.h"

#include <algorithm>
#include <cmath>

namespace throng::engine {
namespace {

gpu::Format FormatOf(v1::DataType type) {
  if (model::IsInteger(type)) return gpu::Format::kUint;
  if (type == v1::DATA_TYPE_FLOAT) return gpu::Format::kFloat;
  return type == v1::DATA_TYPE_VEC2 ? gpu::Format::kFloat2 : gpu::Format::kFloat4;
}

}  // namespace

std::uint32_t SizeContext::capacity() const {
  // Past every device's limit, and small enough for sums of counts not to overflow.
  constexpr double kMost = 1 << 30;
  return static_cast<std::uint32_t>(
      std::clamp(std::ceil(parameters.Size(set.capacity)), 1.0, kMost));
}

std::uint32_t SizeContext::capacity(const model::LinkSet& links) const {
  // As above, with room for the requests too.
  constexpr double kMost = 1 << 29;
  return static_cast<std::uint32_t>(
      std::clamp(std::ceil(parameters.Size(links.capacity)), 1.0, kMost));
}

std::string SizeContext::ExplainPicture() const {
  return fmt::format("a picture of {}x{}", picture.whole[0], picture.whole[1]);
}

Allocation SizeContext::Canvas(gpu::Format format, std::uint32_t layers) const {
  return {gpu::ImageShape{format, picture.canvas[0], picture.canvas[1], layers}, ExplainPicture()};
}

Allocation SizeContext::Of(const model::StateArray& array) const {
  using Kind = model::StateArray::Kind;
  const bool in_use = parameters.IsOn(array.when);
  const auto extent = [&](const std::string& size, double most) {
    return in_use ? std::clamp(std::ceil(parameters.Size(size)), 1.0, most) : 1;
  };
  if (array.kind == Kind::kGrid) {
    gpu::ImageShape shape{FormatOf(array.type),
                          static_cast<std::uint32_t>(extent(array.width(), 1 << 24)),
                          static_cast<std::uint32_t>(extent(array.height(), 1 << 24))};
    if (array.deep) {
      shape.layers = static_cast<std::uint32_t>(extent(array.layers(), 1 << 24));
    } else if (array.type == v1::DATA_TYPE_UINT) {
      shape.layers = static_cast<std::uint32_t>(parameters.Size(array.layers()));
    }
    shape.padding = device.quirks.grid_padding;
    return {shape, parameters.Explain(array.width() + "*" + array.height() + "*" + array.layers())};
  }
  const auto length = static_cast<std::uint64_t>(
      extent(array.length(), array.max_length > 0 ? array.max_length : 1e15));
  if (array.kind == Kind::kCounter) return {BufferShape{4 * length}};
  return {Array(array.type, length * std::max(array.items, 1U)).shape,
          parameters.Explain(in_use ? array.length() : "1")};
}

Allocation SizeContext::Array(v1::DataType type, std::uint64_t length) const {
  const gpu::Format format = FormatOf(type);
  return {BufferShape{length * gpu::BytesPerTexel(format),
                      device.quirks.slow_storage_buffers ? format : gpu::Format::kNone},
          ExplainCapacity()};
}

}  // namespace throng::engine
