#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "server/runtime/lane.h"
#include "server/runtime/moment.h"

namespace throng::engine {

// The way back to any step of a simulation since its last reset or edit: a few moments, and the
// commands that lead on from them. Which moments it has affects only how long the way takes. Use it
// on the GPU thread only.
class Past {
 public:
  using Log = std::vector<std::shared_ptr<const v1::Command>>;

  // One that leads nowhere.
  Past() = default;
  // One that starts here. The arguments are as for a Moment.
  Past(const Simulation& simulation, std::shared_ptr<const Snapshot> snapshot)
      : first_(std::make_shared<Moment>(simulation, std::move(snapshot), 0)) {}

  // Stamped with the step at which they were applied. None of them resets.
  const Log& log() const { return log_; }
  void Add(std::shared_ptr<const v1::Command> command) { log_.push_back(std::move(command)); }

  // The latest moment at or before the step. If all are later it is the earliest, or null.
  std::shared_ptr<const Moment> Before(std::uint64_t step) const;

  // Call it between batches of steps. Now and then it takes a snapshot, so that there is one soon
  // before the step that lies `reach` back. With a reach of 0 it keeps none.
  void KeepUp(const Simulation& present, std::uint64_t reach, Seconds step_cost, Lane& lane);
  // Takes a moment that somebody has gone back to. The next frame of a film starts just after it.
  void KeepVisited(std::shared_ptr<const Moment> moment) { visited_ = std::move(moment); }

 private:
  Log log_;
  // Any of them may be null.
  std::shared_ptr<const Moment> first_;
  std::shared_ptr<const Moment> older_;
  std::shared_ptr<const Moment> newer_;
  std::shared_ptr<const Moment> visited_;
  // When KeepUp last tried to take one.
  std::uint64_t tried_at_ = first_ ? first_->step() : 0;
};

}  // namespace throng::engine
