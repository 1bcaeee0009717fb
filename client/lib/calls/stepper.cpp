#include "client/lib/calls/stepper.h"

#include <stdexcept>
#include <utility>

#include "client/lib/versions.h"

namespace throng::client {

v1::Simulation Stepper::AdvanceTo(std::uint64_t total, Measures measures) {
  if (in_doubt_ > 0) {
    remote_.connection().Require(kCarryingOn, remote_.stop());
    // The server may not have noticed that the last call is over, so it is paused first.
    CountTo(remote_.Call(&Stub::Pause, Named<v1::PauseRequest>(source_.name())).simulation());
  }
  in_doubt_ = total - done_;
  auto request = Named<v1::StepRequest>(source_.name());
  request.set_steps(in_doubt_);
  request.set_include_stats(measures.stats);
  request.set_include_hash(measures.hash);
  request.set_until(until_);
  const v1::StepResponse response = remote_.Call(&Stub::Step, request);
  until_met_ = response.until_met();
  if (until_met_) {
    CountTo(response.simulation());
  } else {
    latest_ = response.simulation();
    done_ += std::exchange(in_doubt_, 0);
  }
  return latest_;
}

void Stepper::CountTo(const v1::Simulation& now) {
  const std::uint64_t steps = now.steps_done() - latest_.steps_done();
  if (steps > in_doubt_) throw std::runtime_error("another client stepped or reset the simulation");
  done_ += steps;
  latest_ = now;
  in_doubt_ = 0;
}

}  // namespace throng::client
