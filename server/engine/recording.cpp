#include "server/engine/recording.h"

#include <fmt/core.h>

#include <algorithm>

namespace throng::engine {
namespace {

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

std::string Setting::ExplainPicture() const {
  return fmt::format("a picture of {}x{}", picture_size[0], picture_size[1]);
}

void Recording::Dispatch(const gpu::Kernel& kernel, const gpu::Groups& groups, Arguments arguments,
                         const gpu::Resources& extra) const {
  commands.Dispatch(kernel, groups, gpu::BytesOf(Completed(*this, arguments)),
                    {&extra, &picture.resources(), &state.resources()});
}

void Recording::DispatchOverAgents(const gpu::Kernel& kernel, Arguments arguments,
                                   const gpu::Resources& extra) const {
  commands.Dispatch(kernel, state.buffer("population"), gpu::BytesOf(Completed(*this, arguments)),
                    {&extra, &picture.resources(), &state.resources()});
}

}  // namespace throng::engine
