#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "server/simulation/simulation.h"

namespace throng::engine {

// A simulation as it once was. It holds no device memory.
class Moment {
 public:
  // The snapshot is of the simulation as it stands. One that has just been reset needs none.
  Moment(const Simulation& simulation, std::shared_ptr<const Snapshot> snapshot,
         std::size_t commands_done)
      : husk_(simulation.Husk()), snapshot_(std::move(snapshot)), commands_done_(commands_done) {}

  std::uint64_t step() const { return husk_.step(); }
  // How many of its Past's commands came before it.
  std::size_t commands_done() const { return commands_done_; }

  // A simulation with memory of its own, which goes on to the bit as the first did.
  Simulation Revive(gpu::CommandList& commands) const {
    Simulation simulation = husk_;
    simulation.Refill(snapshot_.get(), commands);
    return simulation;
  }

 private:
  Simulation husk_;
  std::shared_ptr<const Snapshot> snapshot_;
  std::size_t commands_done_;
};

}  // namespace throng::engine
