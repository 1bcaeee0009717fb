#pragma once

#include <cstdint>
#include <string>
#include <utility>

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

  // The remote and the source must outlive it. `until` is as in StepRequest, and may be empty.
  Stepper(const Remote& remote, const OpenedSource& source, std::string until)
      : remote_(remote), source_(source), until_(std::move(until)), latest_(source.start()) {}

  // Goes on until `total` steps are done since the start, or the condition holds. It may be called
  // again after it has thrown CallError.
  v1::Simulation AdvanceTo(std::uint64_t total, Measures measures);

  std::uint64_t done() const { return done_; }
  bool until_met() const { return until_met_; }

 private:
  // Takes in however many of the steps in doubt have led to `now`.
  void CountTo(const v1::Simulation& now);

  const Remote& remote_;
  const OpenedSource& source_;
  std::string until_;
  bool until_met_ = false;
  // The simulation when `done_` steps were done.
  v1::Simulation latest_;
  std::uint64_t done_ = 0;
  // The steps of a call that has not been answered.
  std::uint64_t in_doubt_ = 0;
};

}  // namespace throng::client
