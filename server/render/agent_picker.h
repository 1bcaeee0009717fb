#pragma once

#include <cstdint>
#include <optional>

#include "server/inputs/agent_table.h"
#include "server/render/painter.h"

namespace throng::engine {

// Finds one agent in a picture. Use it once its command list has run.
class AgentPicker {
 public:
  // As in v1::GetAgentRequest.
  struct Query {
    std::string kind;
    std::optional<std::uint32_t> id;
    double x = 0;
    double y = 0;
  };

  struct Picked {
    std::string kind;
    // One value in each, with the id first.
    Columns columns;
    double x = 0;
    double y = 0;
  };

  // Throws Error for a view or a query that is not valid.
  AgentPicker(const Simulation& simulation, const v1::View& view, Query query,
              gpu::CommandList& commands);

  // The agent with the id, or without one the nearest to the pixel. Throws Error if there is none.
  Picked Pick() const;

 private:
  // The best of one kind, if it beats `distance`, which it then lowers.
  std::optional<Picked> PickAmong(const AgentSnapshot& agents, double& distance) const;

  Query query_;
  // One for each kind that is meant.
  std::vector<AgentSnapshot> kinds_;
  // Only the device knows where a followed target is, so the lens comes from a real picture.
  Picture picture_;
};

}  // namespace throng::engine
