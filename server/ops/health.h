#pragma once

#include <atomic>
#include <optional>
#include <string_view>

#include "server/base/workers.h"
#include "server/rpc/server.h"

namespace throng::ops {

// What the HTTP pages report. They outlive the server at both ends, so they never ask it directly.
struct Health {
  enum class State { kStarting, kOk, kStalled, kStopping };

  std::atomic<State> state = State::kStarting;
  std::atomic<double> stall_seconds = 0;
};

std::string_view NameOf(Health::State state);

// Ties both health reports to the engine's progress. A stall past the timeout turns them unhealthy.
// If it then goes on, this ends the process with status 1, because nothing can interrupt a device.
class Watchdog {
 public:
  // A timeout of 0 is never passed.
  Watchdog(rpc::Server& server, Health& health, Seconds timeout);

  // Call it several times a second.
  void Check();

 private:
  void Report(Health::State state);

  rpc::Server& server_;
  Health& health_;
  Seconds timeout_;
  std::optional<Clock::time_point> give_up_at_;
};

}  // namespace throng::ops
