#include "client/lib/stepper.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace throng::client {

v1::Simulation Stepper::AdvanceTo(std::uint64_t total, Measures measures) {
  if (in_doubt_ > 0) Recount(in_doubt_);
  do {
    // No call goes past the end of the scene's countdown, by which Recount would count it.
    in_doubt_ = total - done_;
    if (latest_.steps_left() > 0) in_doubt_ = std::min(in_doubt_, latest_.steps_left());
    auto request = Named<v1::StepRequest>(source_.name());
    request.set_steps(in_doubt_);
    request.set_include_stats(measures.stats);
    request.set_include_hash(measures.hash);
    latest_ = remote_.Call(&Stub::Step, request).simulation();
    done_ += std::exchange(in_doubt_, 0);
  } while (done_ < total);
  return latest_;
}

// The server may not have noticed that the call is over, so it is paused first.
void Stepper::Recount(std::uint64_t most) {
  const v1::Simulation now =
      remote_.Call(&Stub::Pause, Named<v1::PauseRequest>(source_.name())).simulation();
  const bool counts_down = latest_.steps_left() > 0;
  if (!counts_down && done_ < source_.steps_to_last_reset()) {
    throw std::runtime_error(
        "the run was cut off and cannot go on: its scene resets it, and has no `steps` by which to "
        "tell how far it had got");
  }
  const std::uint64_t steps =
      counts_down ? latest_.steps_left() - now.steps_left() : now.step() - latest_.step();
  if (steps > most) throw std::runtime_error("another client stepped or reset the simulation");
  done_ += steps;
  latest_ = now;
  in_doubt_ = 0;
}

}  // namespace throng::client
