#pragma once

#include <cstdint>
#include <optional>

#include "server/inputs/agent_table.h"
#include "server/render/painter.h"

namespace throng::engine {

// Finds one agent in a picture. Use it once its command list has run.
class AgentPicker {
 public:
  struct Picked {
    // One value in each, with the id first.
    Columns columns;
    double x = 0;
    double y = 0;
  };

  // Throws Error for a view that is not valid.
  AgentPicker(const Simulation& simulation, const v1::View& view, gpu::CommandList& commands);

  // The agent with this id, or without one the nearest to the pixel. Throws Error if there is none.
  Picked Pick(std::optional<std::uint32_t> id, double x, double y) const;

 private:
  AgentSnapshot agents_;
  // The indices of the columns of the field `position`.
  std::vector<int> axes_;
  // Only the device knows where a followed target is, so the lens comes from a real picture.
  Picture picture_;
};

}  // namespace throng::engine
