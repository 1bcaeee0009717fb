#include "server/core/pass_context.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace throng::engine {
namespace {

gpu::Format FormatOf(v1::DataType type) {
  if (type == v1::DATA_TYPE_UINT) return gpu::Format::kUint;
  if (type == v1::DATA_TYPE_FLOAT) return gpu::Format::kFloat;
  return type == v1::DATA_TYPE_VEC2 ? gpu::Format::kFloat2 : gpu::Format::kFloat4;
}

bool CountVaries(const Storage& state) { return state.layout().contains("lineage"); }

Constants Completed(const PassContext& context, PassContext::Arguments arguments) {
  Constants constants = context.constants;
  const World& world = context.sizes.world;
  constants.world_origin = world.origin;
  constants.world_boundary = world.boundary;
  constants.world_size = world.size;
  std::ranges::transform(arguments, constants.arguments.begin(), &Argument::bits);
  return constants;
}

}  // namespace

std::uint32_t SizeContext::capacity() const {
  // Past every device's limit, and small enough for sums of counts not to overflow.
  constexpr double kMost = 1 << 30;
  return static_cast<std::uint32_t>(
      std::clamp(std::ceil(parameters.Size(capacity_size)), 0.0, kMost));
}

std::string SizeContext::ExplainPicture() const {
  return fmt::format("a picture of {}x{}", picture_size[0], picture_size[1]);
}

std::uint32_t SizeContext::band_rows() const {
  constexpr std::uint32_t kMostPixels = 1 << 24;
  return std::min(picture_size[1], kMostPixels / picture_size[0]);
}

Allocation SizeContext::Grid(const v1::Grid& grid, std::uint32_t species) const {
  const auto side = [&](int axis) {
    const double size = parameters.IsOn(grid.when()) ? parameters.Size(grid.size(axis)) : 1;
    return static_cast<std::uint32_t>(std::clamp(std::ceil(size), 1.0, double{1 << 24}));
  };
  gpu::ImageShape shape{FormatOf(grid.type()), side(0), side(1)};
  if (grid.type() == v1::DATA_TYPE_UINT) shape.layers = grid.per() ? species : 1;
  shape.padding = device.grid_padding;
  return {shape, parameters.Explain(grid.size(0) + "*" + grid.size(1))};
}

Allocation SizeContext::Array(v1::DataType type, std::string_view length) const {
  const double entries = std::clamp(std::ceil(parameters.Size(length)), 1.0, 1e15);
  return Array(type, static_cast<std::uint64_t>(entries), parameters.Explain(length));
}

Allocation SizeContext::Array(v1::DataType type, std::uint64_t length, std::string cause) const {
  const gpu::Format format = FormatOf(type);
  return {BufferShape{length * gpu::BytesPerTexel(format),
                      device.prefers_texel_buffers ? format : gpu::Format::kNone},
          std::move(cause)};
}

void PassContext::Dispatch(const gpu::Kernel& kernel, gpu::GroupSource groups, Arguments arguments,
                           const gpu::Resources& extra) const {
  if (kernel.Uses("touches__slots")) commands.Clear(state.buffer("touches"));
  commands.Dispatch(kernel, std::move(groups), gpu::BytesOf(Completed(*this, arguments)),
                    {&extra, &picture.resources(), &state.resources()}, workload);
}

void PassContext::DispatchOverAgents(const gpu::Kernel& kernel, Arguments arguments,
                                     const gpu::Resources& extra) const {
  if (CountVaries(state)) return Dispatch(kernel, state.buffer("population"), arguments, extra);
  Dispatch(kernel, kernel.Cover(sizes.agents()), arguments, extra);
}

LiveCount::LiveCount(const PassContext& context) : capacity_(context.sizes.capacity()) {
  if (CountVaries(context.state)) {
    population_ = context.commands.Read(context.state.buffer("population"));
  }
}

std::uint32_t LiveCount::get() const {
  return population_.size() == 0 ? capacity_
                                 : std::min(capacity_, population_.contents<std::uint32_t>()[3]);
}

}  // namespace throng::engine
