#pragma once

#include <cstdint>
#include <vector>

#include "server/codecs/path_tracer.h"
#include "server/codecs/svg_file.h"
#include "server/simulation/simulation.h"

namespace throng::stream {

// The pens of a plot: one for each kind of agent that has a position, or for each of its species.
class Pens {
 public:
  // They take their colours from its look.
  explicit Pens(const engine::Simulation& simulation);

  const std::vector<SvgFile::Pen>& all() const { return pens_; }
  // The kinds that have any, in their order.
  std::vector<const model::AgentSet*> kinds() const;

  // The agents of one of those kinds, each with its pen. It is slow for many.
  void AddAgents(const engine::AgentSnapshot& agents, Sightings& sightings) const;

 private:
  struct Kind {
    const model::AgentSet* set;
    std::uint32_t first_pen;
    // 0 if they have no species.
    std::uint32_t species;
  };

  std::vector<Kind> kinds_;
  std::vector<SvgFile::Pen> pens_;
};

}  // namespace throng::stream
