#include "client/lib/calls/reconnector.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>

namespace throng::client {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = Reconnector::Seconds;
using grpc::StatusCode;

constexpr Seconds kAttemptTime{5};
constexpr Seconds kRest{0.1};
// An attempt that seems to take longer has been asleep.
constexpr Seconds kLongestAttempt{15};
// Logins are spaced ever more widely, so that the host does not take them for an attack.
constexpr Seconds kFirstLoginPause{1};
constexpr Seconds kLongestLoginPause{30};
// Work that breaks the link this often, and each time within that span, will never come through.
constexpr int kMostQuickFailures = 20;
constexpr Seconds kQuickFailure{30};

}  // namespace

Reconnector::Reconnector(const Remote& remote, ScopedSimulation& simulation, Seconds patience,
                         Warn waiting)
    : remote_(remote), simulation_(simulation), patience_(patience), waiting_(std::move(waiting)) {}

void Reconnector::Persist(const std::function<void()>& work) {
  for (int quick_failures = 0;;) {
    const Clock::time_point start = Clock::now();
    try {
      return work();
    } catch (const CallError& error) {
      quick_failures = Clock::now() - start < kQuickFailure ? quick_failures + 1 : 0;
      if (remote_.stop().stop_requested() || quick_failures == kMostQuickFailures) throw;
      if (dynamic_cast<const Outage*>(&error) != nullptr) {
        waiting_(error.what());
      } else if (error.code() != StatusCode::ABORTED || !simulation_.TakeLapse()) {
        throw;
      }
      AwaitServer(error);
    }
  }
}

void Reconnector::AwaitServer(const CallError& cause) {
  const Connection& connection = remote_.connection();
  std::string login_failure;
  Seconds next_login{};
  Seconds login_pause = kFirstLoginPause;
  for (Seconds waited{}; waited < patience_;) {
    const Clock::time_point start = Clock::now();
    if (connection.is_lost() && waited >= next_login) {
      next_login = waited + login_pause;
      login_pause = std::min(2 * login_pause, kLongestLoginPause);
      try {
        connection.LogInAgain(remote_.stop());
        login_failure.clear();
      } catch (const std::runtime_error& error) {
        login_failure = fmt::format(" ({})", error.what());
      }
    }
    if (!connection.is_lost() && TryRenewal()) return;
    if (remote_.stop().stop_requested()) throw CallError(StatusCode::CANCELLED, "interrupted");
    std::this_thread::sleep_for(kRest);
    waited += std::min<Seconds>(Clock::now() - start, kLongestAttempt);
  }
  if (remote_.is_private()) throw Outage("the private server went away");
  throw Outage(fmt::format("{}, and it was not back within {} s{}", cause.what(), patience_.count(),
                           login_failure));
}

bool Reconnector::TryRenewal() const {
  const Connection& connection = remote_.connection();
  CallContext context(remote_.stop());
  context.set_wait_for_ready(true);
  context.set_deadline(
      std::chrono::system_clock::now() +
      std::chrono::ceil<std::chrono::milliseconds>(std::min(kAttemptTime, patience_)));
  v1::RenewLeaseResponse response;
  const grpc::Status status = connection.stub().RenewLease(
      &context, Named<v1::RenewLeaseRequest>(simulation_.name()), &response);
  switch (status.error_code()) {
    case StatusCode::CANCELLED:
    case StatusCode::DEADLINE_EXCEEDED:
    case StatusCode::UNAVAILABLE:
    case StatusCode::UNKNOWN:
      return false;
    case StatusCode::NOT_FOUND:
      throw CallError(StatusCode::UNAVAILABLE,
                      fmt::format("the server at {} went away, and is back without the simulation",
                                  connection.address()));
    default:
      connection.Check(status);
      return true;
  }
}

}  // namespace throng::client
