#pragma once

#include <cstdint>
#include <memory>

#include "server/ensemble/run.h"

namespace throng::ensemble {

// A run whose start has been recorded, and is yet to be submitted.
struct Newcomer {
  // With `stacked`, it has placeholders, and takes no device memory yet. Throws Error if the run is
  // refused.
  Newcomer(const Plan& plan, RunList& runs, const std::shared_ptr<Outcome>& outcome, bool stacked);

  gpu::CommandList start;
  std::unique_ptr<Run> run;
  // The same for runs that have the same commands, and are near enough in size to pad.
  std::uint64_t kind = 0;
  // Its state, and what it has on the way to the device.
  std::uint64_t bytes = 0;
  // How many of its kind one stack can hold.
  std::uint64_t most_alike = 0;
};

}  // namespace throng::ensemble
