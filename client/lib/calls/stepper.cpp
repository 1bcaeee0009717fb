#include "client/lib/calls/stepper.h"

#include <stdexcept>
#include <utility>

#include "client/lib/versions.h"

namespace throng::client {

v1::Simulation Stepper::AdvanceTo(std::uint64_t total, Measures measures) {
  if (in_doubt_ > 0) Recount(in_doubt_);
  in_doubt_ = total - done_;
  auto request = Named<v1::StepRequest>(source_.name());
  request.set_steps(in_doubt_);
  request.set_include_stats(measures.stats);
  request.set_include_hash(measures.hash);
  latest_ = remote_.Call(&Stub::Step, request).simulation();
  done_ += std::exchange(in_doubt_, 0);
  return latest_;
}

// The server may not have noticed that the call is over, so it is paused first.
void Stepper::Recount(std::uint64_t most) {
  remote_.connection().Require(kCarryingOn, remote_.stop());
  const v1::Simulation now =
      remote_.Call(&Stub::Pause, Named<v1::PauseRequest>(source_.name())).simulation();
  const std::uint64_t steps = now.steps_done() - latest_.steps_done();
  if (steps > most) throw std::runtime_error("another client stepped or reset the simulation");
  done_ += steps;
  latest_ = now;
  in_doubt_ = 0;
}

}  // namespace throng::client
