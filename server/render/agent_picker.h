#pragma once

#include <cstdint>
#include <optional>

#include "server/inputs/agent_table.h"
#include "server/render/painter.h"
#include "throng/v1/service.pb.h"

namespace throng::engine {

// Finds one agent in a picture. Use it once its command list has run.
class AgentPicker {
 public:
  struct Picked {
    std::string kind;
    // One value in each, with the id first.
    Columns columns;
    double x = 0;
    double y = 0;
  };

  // Throws Error for a request that is not valid.
  AgentPicker(const Simulation& simulation, v1::GetAgentRequest request,
              gpu::CommandList& commands);

  // The agent with the id, or without one the nearest to the pixel. Throws Error if there is none.
  Picked Pick() const;

 private:
  // The best of one kind, if it beats `distance`, which it then lowers.
  std::optional<Picked> PickAmong(const AgentSnapshot& agents, double& distance) const;

  v1::GetAgentRequest request_;
  // One for each kind that is meant.
  std::vector<AgentSnapshot> kinds_;
  // Only the device knows where a followed target is, so the lens comes from a real picture.
  Picture picture_;
};

}  // namespace throng::engine
