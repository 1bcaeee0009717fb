#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "server/render/painter.h"
#include "server/runtime/runner.h"
#include "throng/v1/view.pb.h"

namespace throng::engine {

struct Profile {
  v1::Simulation simulation;
  double wall_milliseconds = 0;
  std::uint64_t least_step_bytes = 0;
  std::vector<v1::PassTime> step_passes;
  std::vector<v1::PassTime> draw_passes;
  // In PixelFormat::kYuv420.
  std::optional<Picture> picture;
};

// Times some steps as the scheduler really runs them, and then one frame of the view, if any.
void RunProfile(Runner& runner, std::uint64_t steps, const std::optional<v1::View>& view,
                std::function<bool()> cancelled, const Reply<Profile>& reply);

}  // namespace throng::engine
