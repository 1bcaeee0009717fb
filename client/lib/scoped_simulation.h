#pragma once

#include <string>
#include <thread>

#include "client/lib/remote.h"

namespace throng::client {

// A simulation that is deleted with this object. If it has a lease, that is renewed meanwhile, so
// the server deletes it even when this process is killed.
class ScopedSimulation {
 public:
  // Throws CallError.
  ScopedSimulation(const Remote& remote, const v1::CreateSimulationRequest& request);
  // Takes over one that has just been created with this lease.
  ScopedSimulation(const Remote& remote, v1::Simulation created, double lease_seconds);
  ~ScopedSimulation();
  ScopedSimulation(const ScopedSimulation&) = delete;
  ScopedSimulation& operator=(const ScopedSimulation&) = delete;

  // The simulation as it was created.
  const v1::Simulation& initial() const { return initial_; }
  const std::string& name() const { return initial_.name(); }

  // Leaves the simulation on the server after all.
  void Keep() { kept_ = true; }

 private:
  const Connection& connection_;
  v1::Simulation initial_;
  bool kept_ = false;
  std::jthread renewer_;
};

}  // namespace throng::client
