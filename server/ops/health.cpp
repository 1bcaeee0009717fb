#include "server/ops/health.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "server/base/log.h"

namespace throng::ops {
namespace {

// Lets probes see the report, and lets a process that was only suspended show that it still works.
constexpr Seconds kLongestGrace{10};

}  // namespace

std::string_view NameOf(Health::State state) {
  constexpr std::array kNames = {"starting", "ok", "stalled", "stopping"};
  return kNames[static_cast<std::size_t>(state)];
}

Watchdog::Watchdog(rpc::Server& server, Health& health, Seconds timeout)
    : server_(server), health_(health), timeout_(timeout) {
  health_.state = Health::State::kOk;
}

void Watchdog::Check() {
  const Seconds stall = server_.stall();
  health_.stall_seconds = stall.count();
  if (timeout_ == Seconds::zero() || stall <= timeout_) {
    if (!give_up_at_) return;
    give_up_at_.reset();
    Report(Health::State::kOk);
    log::Info("the engine is advancing again");
  } else if (!give_up_at_) {
    give_up_at_ = After(Clock::now(), std::min(timeout_, kLongestGrace));
    Report(Health::State::kStalled);
    log::Error("unhealthy: the engine has finished no work for {:.1f} s", stall.count());
  } else if (Clock::now() >= *give_up_at_) {
    log::Error(
        "exiting: the engine has been stuck for {:.1f} s; if one step really takes this long, "
        "raise --stall-timeout",
        stall.count());
    // Destructors would wait for the device.
    std::_Exit(EXIT_FAILURE);
  }
}

void Watchdog::Report(Health::State state) {
  server_.SetHealthy(state == Health::State::kOk);
  health_.state = state;
}

}  // namespace throng::ops
