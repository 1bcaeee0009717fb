#include "client/gateway/relay.h"

#include <fmt/format.h>

#include <cstddef>
#include <optional>
#include <utility>

#include "client/lib/connection.h"
#include "throng/v1/service.grpc.pb.h"

namespace throng::gateway {
namespace {

using client::CallError;

const Method& FindMethod(const std::string& name) {
  static const auto& service = *v1::PauseRequest::descriptor()->file()->pool()->FindServiceByName(
      v1::ThrongService::service_full_name());
  if (const Method* const method = service.FindMethodByName(name)) return *method;
  throw CallError(grpc::UNIMPLEMENTED, "Throng has no such call");
}

CallError BeyondWatching(const Pass& pass) {
  return {grpc::PERMISSION_DENIED,
          fmt::format("this link can only watch the simulation '{}'", pass.simulation)};
}

}  // namespace

Relay::Relay(const Services& services, Pass pass, client::Window window, Outbox& outbox)
    : services_(services), pass_(std::move(pass)), window_(window), outbox_(outbox) {}

Relay::~Relay() {
  for (const auto& [id, open] : calls_) open.call->Cancel();
}

void Relay::Handle(const v1::RelayRequest& request) {
  if (request.call() == 0) return;
  try {
    Apply(request);
  } catch (const CallError& refusal) {
    Ending ending;
    ending.set_code(refusal.code());
    ending.set_reason(refusal.what());
    // A response that is left waiting would escape the limit on calls.
    outbox_.Withdraw(request.call());
    End(request.call(), ending);
  }
}

void Relay::Apply(const v1::RelayRequest& request) {
  const std::uint32_t id = request.call();
  if (!request.method().empty() || !request.share().empty()) {
    if (calls_.contains(id)) throw CallError(grpc::INVALID_ARGUMENT, "this call has already begun");
    if (request.method().empty()) return Share(id, request.share());
    Begin(id, request.method());
  }
  const auto found = calls_.find(id);
  if (found == calls_.end()) return;
  OpenCall& open = found->second;
  if (request.has_message()) Forward(open, request.message(), request.confirm());
  if (request.last()) open.call->EndWrites();
  open.call->AddCredit(request.credit());
  if (request.cancel()) {
    outbox_.Withdraw(id);
    Drop(id);
  }
}

void Relay::Begin(std::uint32_t id, const std::string& method_name) {
  if (is_audience() && !IsOpenToAudience(method_name)) throw BeyondWatching(pass_);
  const Method& method = FindMethod(method_name);
  if (const std::size_t most = AllowanceOf(pass_.role).calls; calls_.size() == most) {
    throw CallError(grpc::RESOURCE_EXHAUSTED,
                    fmt::format("a page may have at most {} calls under way", most));
  }
  const std::string path =
      fmt::format("/{}/{}", v1::ThrongService::service_full_name(), method_name);
  // With a wide window, gRPC would hold many megabytes of a download that nobody reads.
  const bool is_download = method.server_streaming() && !method.client_streaming();
  const client::Window window = is_download ? client::Window::kNarrow : window_;
  const auto call = std::make_shared<Call>(services_.upstream.connection(), window, path,
                                           services_.queue, ListenerFor(id, method));
  calls_.emplace(id, OpenCall{method, call});
  call->Start();
}

void Relay::Share(std::uint32_t id, const std::string& simulation) {
  if (is_audience()) throw BeyondWatching(pass_);
  const std::optional<std::string> token = services_.tokens.ForWatching(simulation);
  if (!token) throw CallError(grpc::INVALID_ARGUMENT, "no simulation can have that name");
  Respond(id, *token, [] {});
  End(id, {});
}

void Relay::Forward(OpenCall& open, const std::string& message, bool confirm) {
  std::size_t requests = 1;
  std::size_t bytes = message.size();
  for (const auto& [id, other] : calls_) {
    requests += other.call->queued_requests();
    bytes += other.call->queued_bytes();
  }
  const Allowance allowance = AllowanceOf(pass_.role);
  if (requests > allowance.queued_requests || bytes > allowance.queued_bytes) {
    throw CallError(grpc::RESOURCE_EXHAUSTED, "the page sends faster than the server reads");
  }
  const bool is_first = !std::exchange(open.has_request, true);
  if (!is_audience()) return open.call->Write(message, confirm);
  const auto vetted = VetRequest(open.method, message, is_first, pass_.simulation);
  if (!vetted) throw BeyondWatching(pass_);
  open.call->Write(*vetted, confirm);
}

Call::Listener Relay::ListenerFor(std::uint32_t id, const Method& method) {
  const auto on_response = [this, id, &method](std::string message, std::function<void()> next) {
    if (is_audience()) message = CensorResponse(method, std::move(message));
    Respond(id, std::move(message), std::move(next));
  };
  const auto on_taken = [this, id] {
    v1::RelayResponse response;
    response.set_call(id);
    response.set_taken(true);
    outbox_.Send(response);
  };
  const auto on_end = [this, id, &method](const Ending& ending) {
    End(id, is_audience() ? CensorEnding(method, ending, pass_.simulation) : ending);
  };
  return {on_response, on_taken, on_end};
}

void Relay::Respond(std::uint32_t id, std::string message, std::function<void()> on_written) {
  v1::RelayResponse response;
  response.set_call(id);
  response.set_message(std::move(message));
  outbox_.Send(response, std::move(on_written));
}

void Relay::End(std::uint32_t id, const Ending& ending) {
  v1::RelayResponse response;
  response.set_call(id);
  *response.mutable_end() = ending;
  outbox_.Send(response);
  Drop(id);
}

void Relay::Drop(std::uint32_t id) {
  if (const auto entry = calls_.extract(id)) entry.mapped().call->Cancel();
}

}  // namespace throng::gateway
