#pragma once

#include <chrono>
#include <functional>

#include "client/lib/calls/scoped_simulation.h"
#include "client/lib/calls/warning.h"
#include "client/lib/remote.h"

namespace throng::client {

// Carries work on a simulation through a lost link, and through a sleep in which its lease ran out.
class Reconnector {
 public:
  using Seconds = std::chrono::duration<double>;

  // It waits for a link for as long as `patience`, not counting time asleep, and tells `waiting`
  // when it begins to. The remote and the simulation must outlive it.
  Reconnector(const Remote& remote, ScopedSimulation& simulation, Seconds patience, Warn waiting);

  // Runs `work` again until it comes through, so that must be safe after a part of it was done.
  // Throws what `work` throws, and a CallError with UNAVAILABLE if the simulation is out of reach
  // for good.
  void Persist(const std::function<void()>& work);

 private:
  void AwaitServer(const CallError& cause);
  bool TryRenewal() const;

  const Remote& remote_;
  ScopedSimulation& simulation_;
  Seconds patience_;
  Warn waiting_;
};

}  // namespace throng::client
