#pragma once

#include "server/runtime/batch.h"
#include "server/simulation/simulation.h"

namespace throng::engine {

// Follows a simulation without changing it. It is called on the GPU thread.
class Observer {
 public:
  enum class Event {
    kStepped,
    // Parameters or state were changed, or it was reset.
    kEdited,
    // It began or ceased to play, or failed.
    kStatusChanged
  };

  virtual ~Observer() = default;

  virtual void OnEvent(Event) {}
  // The simulation is gone, and nothing more follows.
  virtual void OnEnd(const Error& /*reason*/) {}
  // Called after each step is recorded, to add measurements to the same batch.
  virtual void OnStep(const Simulation&, Batch&) {}
  // While it is false, the simulation does not step.
  virtual bool keeps_up() const { return true; }
};

}  // namespace throng::engine
