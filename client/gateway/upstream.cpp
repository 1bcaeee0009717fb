#include "client/gateway/upstream.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "client/lib/calls/periodic_task.h"
#include "client/lib/remote.h"

namespace throng::gateway {
namespace {

constexpr std::chrono::seconds kTimeToGreet(3);
constexpr std::chrono::milliseconds kTimeBetweenChecks(100);
// Attempts are spaced ever more widely, so that a host does not take the logins for an attack.
constexpr std::chrono::seconds kFirstPause(1);
constexpr std::chrono::seconds kLongestPause(30);

}  // namespace

Upstream::Upstream(const std::optional<client::Endpoint>& endpoint,
                   std::optional<std::string> device, const std::stop_token& stop,
                   client::Warn warn)
    : device_(std::move(device)), warn_(std::move(warn)) {
  if (endpoint) {
    connection_ = std::make_shared<client::Connection>(*endpoint, stop);
    Greet(stop);
  } else {
    StartPrivateServer();
  }
  mender_ = client::RepeatEvery(kTimeBetweenChecks,
                                [this](const std::stop_token& ending) { Mend(ending); });
}

std::shared_ptr<const client::Connection> Upstream::connection() const {
  const std::scoped_lock lock(mutex_);
  return connection_;
}

void Upstream::StartPrivateServer() {
  private_server_ = std::make_unique<client::PrivateServer>(device_);
  const std::scoped_lock lock(mutex_);
  connection_ = std::make_shared<client::Connection>(private_server_->address());
}

void Upstream::Greet(const std::stop_token& stop) const {
  client::CallContext context(stop);
  context.set_deadline(std::chrono::system_clock::now() + kTimeToGreet);
  v1::GetServerInfoResponse response;
  grpc::Status status = connection_->stub().GetServerInfo(&context, {}, &response);
  if (status.error_code() == grpc::DEADLINE_EXCEEDED) status = {grpc::UNAVAILABLE, ""};
  try {
    connection_->Check(status);
  } catch (const client::CallError& error) {
    if (error.code() != grpc::UNAVAILABLE) throw;
    warn_(fmt::format("the page will wait for its server: {}", error.what()));
  }
}

void Upstream::Mend(const std::stop_token& stop) {
  const bool broken = private_server_ ? private_server_->has_ended() : connection_->is_lost();
  if (!broken) {
    if (Clock::now() > last_attempt_ + kLongestPause) pause_ = {};
    return;
  }
  if (Clock::now() < last_attempt_ + pause_) return;
  try {
    if (private_server_) {
      warn_("the private server has ended, and its simulations with it; starting another");
      StartPrivateServer();
    } else {
      connection_->LogInAgain(stop);
    }
  } catch (const std::runtime_error& error) {
    if (!stop.stop_requested()) warn_(error.what());
  }
  last_attempt_ = Clock::now();
  pause_ = std::clamp<Clock::duration>(2 * pause_, kFirstPause, kLongestPause);
}

}  // namespace throng::gateway
