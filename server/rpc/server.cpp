#include "server/rpc/server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <thread>

#include "server/access/tls_identity.h"
#include "server/base/error.h"
#include "server/base/log.h"
#include "server/recovery/autosaver.h"
#include "server/rpc/service.h"

namespace throng::rpc {
namespace {

// Time for the last replies to leave before the connections are cut.
constexpr auto kShutdownGrace = std::chrono::milliseconds(500);

void Configure(grpc::ServerBuilder& builder) {
  // Otherwise a second server would silently share the port.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // Let clients ping an idle stream, and notice clients that have vanished.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 1'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 30'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 120'000);
  // A narrow window keeps an upload about one message ahead of us, so that it cannot fill the link.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 32 << 10);
}

bool IsBoundTo(int descriptor, int port) {
  // Both families have the port in the same place.
  sockaddr_in6 name{};
  socklen_t size = sizeof name;
  return getsockname(descriptor, reinterpret_cast<sockaddr*>(&name), &size) == 0 &&
         (name.sin6_family == AF_INET || name.sin6_family == AF_INET6) &&
         ntohs(name.sin6_port) == port;
}

// Has the connections on the port keep little unsent data in the kernel, where a frame or an answer
// could not overtake it. Data in flight is not limited. gRPC has no public way to its sockets, but
// connections inherit the option from the one that listens.
void KeepSendBuffersShort(int port) {
  constexpr int kMostUnsentBytes = 32 << 10;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
    const int descriptor = std::atoi(entry.path().filename().c_str());
    if (!IsBoundTo(descriptor, port)) continue;
    setsockopt(descriptor, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &kMostUnsentBytes,
               sizeof kMostUnsentBytes);
  }
}

}  // namespace

struct Server::Parts {
  Parts(const gpu::Device& device, const ServerOptions& options)
      : gate(options),
        backend(device, options.limits, {options.models_dir, options.allow_model_upload},
                std::max(2U, std::thread::hardware_concurrency())),
        service(MakeService(backend, gate)) {
    if (!options.tls_certificate.empty()) tls.emplace(options.tls_certificate, options.tls_key);
    if (options.data_dir.empty()) return;
    autosaver.emplace(options.data_dir, options.checkpoint_interval, backend.library,
                      backend.scheduler);
  }

  Gate gate;
  std::optional<TlsIdentity> tls;
  Backend backend;
  std::optional<engine::Autosaver> autosaver;
  std::unique_ptr<grpc::Service> service;
  std::unique_ptr<grpc::Server> server;
  bool stopped = false;
};

Server::Server(const gpu::Device& device, const ServerOptions& options)
    : parts_(std::make_unique<Parts>(device, options)) {
  const std::string& address = options.address;
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  Configure(builder);
  builder.RegisterService(parts_->service.get());
  builder.SetContextAllocator(parts_->gate.MakeCallWatcher());
  int port = 0;
  builder.AddListeningPort(
      address, parts_->tls ? parts_->tls->MakeCredentials() : grpc::InsecureServerCredentials(),
      &port);

  parts_->server = builder.BuildAndStart();
  if (!parts_->server || port == 0) {
    throw Error(Error::Code::kPrecondition,
                "cannot listen on {}: the port is in use, or the address is not this machine's",
                address);
  }
  KeepSendBuffersShort(port);
  address_ = fmt::format("{}:{}", address.substr(0, address.rfind(':')), port);
  parts_->gate.SetAddress(address_);
  SetHealthy(true);
}

void Server::ReplaceTokens(const std::vector<Token>& tokens) { parts_->gate.ReplaceTokens(tokens); }

void Server::ReplaceCertificate(const std::string& certificate, const std::string& key) {
  if (parts_->tls) parts_->tls->Replace(certificate, key);
}

Seconds Server::stall() const { return parts_->backend.scheduler.thread().stall(); }

void Server::SetHealthy(bool healthy) {
  const std::string suspect = healthy ? "" : parts_->backend.scheduler.thread().occupant();
  if (!suspect.empty()) log::Error("the device is stuck on the simulation '{}'", suspect);
  if (parts_->autosaver) parts_->autosaver->Suspect(suspect);
  for (const char* service : {"", "throng.v1.ThrongService"}) {
    parts_->server->GetHealthCheckService()->SetServingStatus(service, healthy);
  }
}

Server::~Server() {
  if (!parts_->stopped) Stop();
}

bool Server::Stop() {
  parts_->stopped = true;
  parts_->server->GetHealthCheckService()->Shutdown();
  parts_->backend.scheduler.Close();
  // First, for a pre-empted machine gives little notice.
  const bool saved = !parts_->autosaver || parts_->autosaver->Finish();
  parts_->autosaver.reset();
  parts_->server->Shutdown(std::chrono::system_clock::now() + kShutdownGrace);
  return saved;
}

}  // namespace throng::rpc
