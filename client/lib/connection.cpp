#include "client/lib/connection.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "client/lib/ssh/tunnel.h"

namespace throng::client {
namespace {

bool Says(const std::string& detail, std::string_view words) {
  return detail.find(words) != std::string::npos;
}

// Whether gRPC tells of a connection that it had made, and lost in the middle of the call.
bool WasCut(const std::string& detail) {
  const auto signs = {"Socket closed", "reset by peer", "Broken pipe",         "Stream removed",
                      "keepalive",     "ping timeout",  "Cancelling all calls"};
  return !Says(detail, "failed to connect") &&
         std::ranges::any_of(signs, [&](const char* sign) { return Says(detail, sign); });
}

}  // namespace

Connection::Connection(Endpoint endpoint, const std::stop_token& stop)
    : endpoint_(std::move(endpoint)) {
  const Address address = Address::Parse(endpoint_.address);
  RequireSafeToken(endpoint_);
  // Without its scheme, a host called "unix" would be taken for one.
  std::string target;
  if (address.scheme == Address::Scheme::kSsh) {
    tunnel_ = std::make_unique<SshTunnel>(address, stop);
    target = tunnel_->entrance().target();
  } else if (address.host.find(':') != std::string::npos) {
    target = fmt::format("dns:///[{}]:{}", address.host, address.port);
  } else {
    target = fmt::format("dns:///{}:{}", address.host, address.port);
  }
  wide_ = MakeChannel(target, endpoint_, Window::kWide);
  const bool shared = tunnel_ && tunnel_->entrance().takes_one_connection();
  narrow_ = shared ? wide_ : MakeChannel(target, endpoint_, Window::kNarrow);
  stub_ = v1::ThrongService::NewStub(narrow_);
  watch_stub_ = v1::ThrongService::NewStub(wide_);
}

Connection::Connection(std::string address) : Connection(Endpoint{.address = std::move(address)}) {}

Connection::~Connection() = default;

bool Connection::is_lost() const { return tunnel_ && tunnel_->has_ended(); }

void Connection::LogInAgain(const std::stop_token& stop) const { tunnel_->LogIn(stop); }

bool Connection::ServerHas(const Ability& ability, const std::stop_token& stop) const {
  return ability.IsIn(AskVersion(stop));
}

void Connection::Require(const std::optional<Ability>& ability, const std::stop_token& stop) const {
  if (!ability) return;
  const std::string version = AskVersion(stop);
  if (!ability->IsIn(version)) throw CallError(grpc::UNIMPLEMENTED, ability->ExplainLack(version));
}

// It is asked each time, since another server may have taken this one's place.
std::string Connection::AskVersion(const std::stop_token& stop) const {
  grpc::ClientContext context;
  const std::stop_callback on_stop(stop, [&] { context.TryCancel(); });
  v1::GetServerInfoResponse response;
  Check(stub().GetServerInfo(&context, {}, &response));
  return response.info().version();
}

void Connection::Check(const grpc::Status& status) const {
  if (status.ok()) return NoteAnswer();
  const grpc::StatusCode code = status.error_code();
  const std::string& detail = status.error_message();
  if (code == grpc::StatusCode::UNAVAILABLE && Says(detail, "the server is shutting down")) {
    throw CallError(code, ServerName() + " went away: it was shut down");
  }
  if (code == grpc::StatusCode::UNAVAILABLE ||
      (code == grpc::StatusCode::UNKNOWN && WasCut(detail))) {
    throw Outage(ExplainUnavailable(detail));
  }
  throw CallError(code, Explain(status));
}

std::string Connection::ServerName() const { return "the server at " + address(); }

std::string Connection::Explain(const grpc::Status& status) const {
  switch (status.error_code()) {
    case grpc::StatusCode::CANCELLED:
      // Nobody is shown this for a call that they cancelled. A server does so as it shuts down.
      return ServerName() + " went away";
    case grpc::StatusCode::UNAUTHENTICATED:
      return endpoint_.token.empty()
                 ? fmt::format("{} wants a token; set THRONG_TOKEN or give --token-file", address())
                 : fmt::format("{} does not accept this token", address());
    case grpc::StatusCode::PERMISSION_DENIED:
      // A server also denies uploaded models, and then says what would allow them.
      if (!status.error_message().starts_with("this token")) return status.error_message();
      return fmt::format("this token is watch-only: it cannot change anything on {}", address());
    case grpc::StatusCode::UNIMPLEMENTED:
      if (status.error_message() == "GetServerInfo") return address() + " is not a Throng server";
      return ExplainMissingCall(status.error_message(), AskVersion({}));
    default:
      return status.error_message();
  }
}

// gRPC has one code for every way of not getting through, and tells them apart only in its text.
std::string Connection::ExplainUnavailable(const std::string& detail) const {
  const auto says = [&](std::string_view words) { return Says(detail, words); };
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
  const std::string complaint = tunnel_ ? tunnel_->Complaint() : "";
  const std::string quoted = complaint.empty() ? "" : fmt::format(" (ssh: {})", complaint);
  // An ssh that carries one connection ends when it finds no server.
  const bool found_none = !answered_ && Says(complaint, "connect failed");
  if (is_lost() && !found_none) return fmt::format("ssh to {} has ended{}", parts.host, quoted);
  if (answered_ || (WasCut(detail) && !found_none)) {
    return fmt::format("{} went away, or the link to it was lost{}", ServerName(), quoted);
  }
  if (tunnel_) {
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
