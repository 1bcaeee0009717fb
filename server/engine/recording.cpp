#include "server/engine/recording.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace throng::engine {
namespace {

gpu::Format FormatOf(v1::DataType type) {
  if (type == v1::DATA_TYPE_UINT) return gpu::Format::kUint;
  if (type == v1::DATA_TYPE_FLOAT) return gpu::Format::kFloat;
  return type == v1::DATA_TYPE_VEC2 ? gpu::Format::kFloat2 : gpu::Format::kFloat4;
}

Constants Completed(const Recording& recording, Recording::Arguments arguments) {
  Constants constants = recording.constants;
  const World& world = recording.setting.world;
  constants.world_origin = world.origin;
  constants.world_boundary = world.boundary;
  constants.world_size = world.size;
  std::ranges::transform(arguments, constants.arguments.begin(), &Argument::bits);
  return constants;
}

}  // namespace

std::uint32_t Setting::capacity() const {
  // Past every device's limit, and small enough for sums of counts not to overflow.
  constexpr double kMost = 1 << 30;
  return static_cast<std::uint32_t>(
      std::clamp(std::ceil(parameters.Size(capacity_size)), 0.0, kMost));
}

std::string Setting::ExplainPicture() const {
  return fmt::format("a picture of {}x{}", picture_size[0], picture_size[1]);
}

Need Setting::Grid(const v1::Grid& grid, std::uint32_t species) const {
  const auto side = [&](int axis) {
    const double size = parameters.IsOn(grid.when()) ? parameters.Size(grid.size(axis)) : 1;
    return static_cast<std::uint32_t>(std::clamp(std::ceil(size), 1.0, double{1 << 24}));
  };
  gpu::ImageShape shape{FormatOf(grid.type()), side(0), side(1)};
  if (grid.type() == v1::DATA_TYPE_UINT) shape.layers = grid.per() ? species : 1;
  shape.padding = device.grid_padding;
  return {shape, parameters.Explain(grid.size(0) + "*" + grid.size(1))};
}

Need Setting::Array(v1::DataType type, std::string_view length) const {
  const double entries = std::clamp(std::ceil(parameters.Size(length)), 1.0, 1e15);
  return Array(type, static_cast<std::uint64_t>(entries), parameters.Explain(length));
}

Need Setting::Array(v1::DataType type, std::uint64_t length, std::string cause) const {
  const gpu::Format format = FormatOf(type);
  return {BufferShape{length * gpu::BytesPerTexel(format),
                      device.prefers_texel_buffers ? format : gpu::Format::kNone},
          std::move(cause)};
}

void Recording::Dispatch(const gpu::Kernel& kernel, const gpu::Groups& groups, Arguments arguments,
                         const gpu::Resources& extra) const {
  commands.Dispatch(kernel, groups, gpu::BytesOf(Completed(*this, arguments)),
                    {&extra, &picture.resources(), &state.resources()});
}

void Recording::Dispatch(const gpu::Kernel& kernel, const gpu::Buffer& groups, Arguments arguments,
                         const gpu::Resources& extra) const {
  commands.Dispatch(kernel, groups, gpu::BytesOf(Completed(*this, arguments)),
                    {&extra, &picture.resources(), &state.resources()});
}

void Recording::DispatchOverAgents(const gpu::Kernel& kernel, Arguments arguments,
                                   const gpu::Resources& extra) const {
  Dispatch(kernel, state.buffer("population"), arguments, extra);
}

LiveCount::LiveCount(const Recording& recording) : capacity_(recording.setting.capacity()) {
  if (recording.state.layout().contains("lineage")) {
    population_ = recording.commands.Read(recording.state.buffer("population"));
  }
}

std::uint32_t LiveCount::get() const {
  return population_.size() == 0 ? capacity_
                                 : std::min(capacity_, population_.contents<std::uint32_t>()[3]);
}

}  // namespace throng::engine
