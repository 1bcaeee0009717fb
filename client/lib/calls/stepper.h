#pragma once

#include <cstdint>

#include "client/lib/calls/simulation_source.h"
#include "client/lib/remote.h"

namespace throng::client {

// Steps a simulation by an exact count, though calls may break off after any number of their steps.
class Stepper {
 public:
  // What to measure after the steps.
  struct Measures {
    bool stats = false;
    bool hash = false;
  };

  // Both must outlive it.
  Stepper(const Remote& remote, const OpenedSource& source)
      : remote_(remote), source_(source), latest_(source.start()) {}

  // Goes on until `total` steps are done since the start. It may be called again after it has
  // thrown CallError.
  v1::Simulation AdvanceTo(std::uint64_t total, Measures measures);

 private:
  void Recount(std::uint64_t most);

  const Remote& remote_;
  const OpenedSource& source_;
  // The simulation when `done_` steps were done.
  v1::Simulation latest_;
  std::uint64_t done_ = 0;
  // The steps of a call that has not been answered.
  std::uint64_t in_doubt_ = 0;
};

}  // namespace throng::client
