#pragma once

#include <cstdint>
#include <memory>

#include "server/ensemble/plan.h"
#include "server/ensemble/round.h"
#include "server/ensemble/run_list.h"
#include "server/runtime/scene_commands.h"
#include "server/simulation/simulation.h"

namespace throng::ensemble {

// One run of an ensemble: an ordinary simulation, and what is measured of it when. Like that, it
// only records. It does not know whether it is stacked with others.
class Run {
 public:
  // Records its start, with the files that `runs` has. Throws Error if it is refused.
  Run(const Plan& plan, const v1::EnsembleRun& asked, RunList& runs,
      std::shared_ptr<Outcome> outcome, gpu::CommandList& commands);

  engine::StepCue BeginStep();
  // Call it after the start and after each step. It follows the scene, and measures what is due.
  void Arrive(Round& round);
  // Call it once it is over, and then Draw if it wants a picture.
  void Finish(Round& round);
  // With `may_wait`, it throws Error if there is no room now, and may be called again.
  void Draw(Round& round, bool may_wait);

  // Whether it has done its steps, or is known to have met the condition or to have failed.
  bool over() const;
  bool wants_picture() const { return wants_picture_; }
  const std::shared_ptr<Outcome>& outcome() const { return outcome_; }
  engine::Simulation& simulation() { return simulation_; }

 private:
  bool CommandIsDue() const;
  void Measure(Round& round, bool sample, bool judge) const;
  void WatchForFault(Round& round) const;

  const Plan& plan_;
  std::shared_ptr<Outcome> outcome_;
  bool wants_picture_;
  v1::Scene scene_;
  engine::Simulation simulation_;
  // Those at its start that differ from the header's.
  model::Values params_;
  int next_command_ = 0;
  std::uint64_t steps_done_ = 0;
};

}  // namespace throng::ensemble
