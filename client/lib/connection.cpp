#include "client/lib/connection.h"

#include <fmt/core.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <utility>

namespace throng::client {
namespace {

grpc::ChannelArguments ChannelOptions() {
  grpc::ChannelArguments options;
  // http_proxy would divert even loopback traffic.
  options.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // Each Connection gets its own socket, so that one's bulk data cannot delay another's calls.
  options.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // Notice a frozen server, on an idle stream too.
  options.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 10'000);
  options.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 20'000);
  options.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // gRPC also takes the least backoff as the time that it allows a connection attempt.
  options.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, 5'000);
  options.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 250);
  options.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1'000);
  return options;
}

}  // namespace

Connection::Connection(std::string address)
    : address_(std::move(address)),
      stub_(v1::ThrongService::NewStub(grpc::CreateCustomChannel(
          address_, grpc::InsecureChannelCredentials(), ChannelOptions()))) {}

void Connection::Check(const grpc::Status& status) const {
  if (status.ok()) return;
  if (status.error_code() == grpc::StatusCode::UNAVAILABLE) {
    throw CallError(
        status.error_code(),
        fmt::format("cannot reach a server at {}; is throng-server running there?", address_));
  }
  throw CallError(status.error_code(), status.error_message());
}

}  // namespace throng::client
