#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>

#include "client/lib/calls/warning.h"
#include "client/lib/connection.h"
#include "client/lib/private_server.h"

namespace throng::gateway {

// The server behind the gateway. A thread of its own logs in again if ssh ends, and starts a
// private server again if that does.
class Upstream {
 public:
  // Without an endpoint, starts a private server on that device. A server that cannot be reached
  // gets only a warning, since it may start later. Throws CallError if it refuses the gateway, and
  // what Connection and PrivateServer throw. `warn` is also called on that thread.
  Upstream(const std::optional<client::Endpoint>& endpoint, std::optional<std::string> device,
           const std::stop_token& stop, client::Warn warn);

  // The one to use for a new call.
  std::shared_ptr<const client::Connection> connection() const;

 private:
  using Clock = std::chrono::steady_clock;

  void StartPrivateServer();
  void Greet(const std::stop_token& stop) const;
  void Mend(const std::stop_token& stop);

  std::optional<std::string> device_;
  client::Warn warn_;
  std::unique_ptr<client::PrivateServer> private_server_;
  mutable std::mutex mutex_;
  std::shared_ptr<const client::Connection> connection_;
  Clock::time_point last_attempt_;
  Clock::duration pause_{};
  std::jthread mender_;
};

}  // namespace throng::gateway
