#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <thread>

#include "client/lib/remote.h"

namespace throng::client {

// As `lease_seconds` and `keep_after_lease` in CreateSimulationRequest.
struct Lease {
  template <typename Request>
  void AskIn(Request& request) const {
    request.set_lease_seconds(seconds);
    request.set_keep_after_lease(keeps);
  }

  double seconds = 0;
  bool keeps = false;
};

// A simulation that is deleted with this object. If it has a lease, that is renewed meanwhile, so
// the server stops it even when this process is killed.
class ScopedSimulation {
 public:
  // Throws CallError.
  ScopedSimulation(const Remote& remote, const v1::CreateSimulationRequest& request);
  // Takes over one that has just been created with this lease.
  ScopedSimulation(const Remote& remote, v1::Simulation created, Lease lease);
  ~ScopedSimulation();
  ScopedSimulation(const ScopedSimulation&) = delete;
  ScopedSimulation& operator=(const ScopedSimulation&) = delete;

  // The simulation as it was created.
  const v1::Simulation& initial() const { return initial_; }
  const std::string& name() const { return initial_.name(); }
  const Lease& lease() const { return lease_; }

  // Whether the lease may have run out since this was last asked, as when the machine has slept.
  bool TakeLapse();
  // Leaves the simulation on the server after all.
  void Keep() { kept_ = true; }

 private:
  // The steady clock stands still while the machine sleeps.
  using Clock = std::chrono::system_clock;

  void Renew(const std::stop_token& stop);
  bool IsOverdue() const;

  const Connection& connection_;
  v1::Simulation initial_;
  Lease lease_;
  bool kept_ = false;

  std::mutex mutex_;
  Clock::time_point renewed_ = Clock::now();
  bool lapsed_ = false;

  std::jthread renewer_;
};

}  // namespace throng::client
