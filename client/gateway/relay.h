#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "client/gateway/audience.h"
#include "client/gateway/call.h"
#include "client/gateway/outbox.h"
#include "client/gateway/services.h"
#include "client/gateway/tokens.h"
#include "throng/v1/relay.pb.h"

namespace throng::gateway {

// The calls of one channel of relay.proto, once its token has been accepted.
class Relay {
 public:
  Relay(const Services& services, Pass pass, client::Window window, Outbox& outbox);
  // Cancels them.
  ~Relay();
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;

  // A request that is refused ends its own call, and no other.
  void Handle(const v1::RelayRequest& request);

 private:
  struct OpenCall {
    const Method& method;
    std::shared_ptr<Call> call;
    bool has_request = false;
  };

  // These four throw CallError to refuse.
  void Apply(const v1::RelayRequest& request);
  void Begin(std::uint32_t id, const std::string& method_name);
  void Share(std::uint32_t id, const std::string& simulation);
  void Forward(OpenCall& open, const std::string& message, bool confirm);

  Call::Listener ListenerFor(std::uint32_t id, const Method& method);
  void Respond(std::uint32_t id, std::string message, std::function<void()> on_written);
  void End(std::uint32_t id, const Ending& ending);
  void Drop(std::uint32_t id);
  bool is_audience() const { return pass_.role != Role::kOwner; }

  const Services& services_;
  Pass pass_;
  client::Window window_;
  Outbox& outbox_;
  std::map<std::uint32_t, OpenCall> calls_;
};

}  // namespace throng::gateway
