#include "client/lib/connection.h"

#include <fmt/core.h>

#include <string_view>
#include <utility>

#include "client/lib/channel.h"
#include "client/lib/ssh_tunnel.h"

namespace throng::client {

Connection::Connection(Endpoint endpoint, const std::stop_token& stop)
    : endpoint_(std::move(endpoint)) {
  const Address address = Address::Parse(endpoint_.address);
  std::string target;
  if (address.scheme == Address::Scheme::kSsh) {
    tunnel_ = std::make_unique<SshTunnel>(address, stop);
    target = fmt::format("127.0.0.1:{}", tunnel_->local_port());
  } else if (address.host.find(':') != std::string::npos) {
    target = fmt::format("[{}]:{}", address.host, address.port);
  } else {
    target = fmt::format("{}:{}", address.host, address.port);
  }
  stub_ = v1::ThrongService::NewStub(MakeChannel(target, endpoint_, Window::kNarrow));
  watch_stub_ = v1::ThrongService::NewStub(MakeChannel(target, endpoint_, Window::kWide));
}

Connection::Connection(std::string address) : Connection(Endpoint{.address = std::move(address)}) {}

Connection::~Connection() = default;

bool Connection::is_lost() const { return tunnel_ && tunnel_->has_ended(); }

void Connection::Check(const grpc::Status& status) const {
  if (!status.ok()) throw CallError(status.error_code(), Explain(status));
}

std::string Connection::Explain(const grpc::Status& status) const {
  switch (status.error_code()) {
    case grpc::StatusCode::UNAVAILABLE:
      return ExplainUnavailable(status.error_message());
    case grpc::StatusCode::UNAUTHENTICATED:
      return endpoint_.token.empty()
                 ? fmt::format("{} wants a token; set THRONG_TOKEN or give --token-file", address())
                 : fmt::format("{} does not accept this token", address());
    case grpc::StatusCode::PERMISSION_DENIED:
      // A server also denies uploaded models, and then says what would allow them.
      if (!status.error_message().starts_with("this token")) return status.error_message();
      return fmt::format("this token is watch-only: it cannot change anything on {}", address());
    default:
      return status.error_message();
  }
}

// gRPC has one code for every way of not getting through, and tells them apart only in its text.
std::string Connection::ExplainUnavailable(const std::string& detail) const {
  const auto says = [&](std::string_view words) { return detail.find(words) != std::string::npos; };
  const Address parts = Address::Parse(address());
  if (says("certificate verify failed") || says("CERTIFICATE_VERIFY_FAILED")) {
    return endpoint_.ca_file.empty()
               ? fmt::format(
                     "the certificate of {} is not trusted; name its PEM file with --tls-ca or "
                     "THRONG_CA",
                     address())
               : fmt::format("the certificate of {} has expired, or is not trusted by {}",
                             address(), endpoint_.ca_file);
  }
  if (says("is not in peer certificate")) {
    return fmt::format("the certificate of {} is not made out to {}", address(),
                       tunnel_ ? "127.0.0.1" : parts.host);
  }
  if (says("wrong version number") || says("WRONG_VERSION_NUMBER")) {
    return fmt::format("{} does not use TLS; leave out tls://, --tls-ca and THRONG_CA", address());
  }
  if (tunnel_) {
    const std::string complaint = tunnel_->Complaint();
    const std::string quoted = complaint.empty() ? "" : fmt::format(" (ssh: {})", complaint);
    if (is_lost()) return fmt::format("ssh to {} has ended{}", parts.host, quoted);
    const bool may_want_tls = !UsesTls(endpoint_) && quoted.find("refused") == std::string::npos;
    return fmt::format(
        "cannot reach a server on port {} of {}; is throng-server running there{}?{}", parts.port,
        parts.host, may_want_tls ? ", and without TLS" : "", quoted);
  }
  const bool hung_up =
      says("failed to connect") && (says("Socket closed") || says("reset by peer"));
  if (hung_up && !UsesTls(endpoint_)) {
    return fmt::format("{0} hung up without a word; if it uses TLS, call it tls://{0}", address());
  }
  return fmt::format("cannot reach a server at {}; is throng-server running there?", address());
}

}  // namespace throng::client
