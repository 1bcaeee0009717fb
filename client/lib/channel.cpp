#include "client/lib/channel.h"

#include <fmt/format.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>
#include <grpcpp/support/client_interceptor.h>

#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "client/lib/files/input_error.h"
#include "client/lib/files/input_file.h"
#include "client/lib/files/text_decoding.h"
#include "client/lib/os/environment.h"

namespace throng::client {
namespace {

namespace rpc = grpc::experimental;

constexpr std::size_t kLargestCaFile = 16 << 20;

// gRPC's own call credentials refuse a channel without TLS, such as one through ssh.
class TokenSender : public rpc::Interceptor {
 public:
  explicit TokenSender(const std::string& token) : header_("Bearer " + token) {}

  void Intercept(rpc::InterceptorBatchMethods* batch) override {
    if (batch->QueryInterceptionHookPoint(rpc::InterceptionHookPoints::PRE_SEND_INITIAL_METADATA)) {
      batch->GetSendInitialMetadata()->emplace("authorization", header_);
    }
    batch->Proceed();
  }

 private:
  std::string header_;
};

class TokenSenderFactory : public rpc::ClientInterceptorFactoryInterface {
 public:
  explicit TokenSenderFactory(std::string token) : token_(std::move(token)) {}

  rpc::Interceptor* CreateClientInterceptor(rpc::ClientRpcInfo*) override {
    return new TokenSender(token_);
  }

 private:
  std::string token_;
};

// Nothing else in a status says which call it is of.
class MissingCallNamer : public rpc::Interceptor {
 public:
  explicit MissingCallNamer(std::string_view path) : call_(path.substr(path.rfind('/') + 1)) {}

  void Intercept(rpc::InterceptorBatchMethods* batch) override {
    if (batch->QueryInterceptionHookPoint(rpc::InterceptionHookPoints::POST_RECV_STATUS)) {
      grpc::Status& status = *batch->GetRecvStatus();
      if (status.error_code() == grpc::UNIMPLEMENTED) status = {grpc::UNIMPLEMENTED, call_};
    }
    batch->Proceed();
  }

 private:
  std::string call_;
};

class MissingCallNamerFactory : public rpc::ClientInterceptorFactoryInterface {
 public:
  rpc::Interceptor* CreateClientInterceptor(rpc::ClientRpcInfo* call) override {
    return new MissingCallNamer(call->method());
  }
};

std::shared_ptr<grpc::ChannelCredentials> MakeCredentials(const Endpoint& endpoint) {
  if (!UsesTls(endpoint)) return grpc::InsecureChannelCredentials();
  grpc::SslCredentialsOptions options;
  if (!endpoint.ca_file.empty()) {
    const std::string bytes = InputFile(endpoint.ca_file).ReadAll(kLargestCaFile);
    if (bytes.find("-----BEGIN CERTIFICATE-----") == std::string::npos) {
      throw InputError(fmt::format(
          "{} holds no certificate in PEM form; if it should, save it as UTF-8", endpoint.ca_file));
    }
    options.pem_root_certs = DecodeText(bytes, endpoint.ca_file);
  }
  return grpc::SslCredentials(options);
}

grpc::ChannelArguments ChannelOptions(Window window) {
  grpc::ChannelArguments options;
  // http_proxy would divert even loopback traffic.
  options.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // Each Connection gets its own socket, so that one's bulk data cannot delay another's calls.
  options.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // Notice a frozen server, on an idle stream too.
  options.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 10'000);
  options.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 20'000);
  options.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  options.SetInt(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  if (window == Window::kNarrow) {
    options.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
    options.SetInt(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 32 << 10);
  }
  // gRPC also takes the least backoff as the time that it allows a connection attempt.
  options.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, 5'000);
  options.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 250);
  options.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1'000);
  return options;
}

}  // namespace

void SilenceGrpcLog() { os::SetDefaultVariable("GRPC_VERBOSITY", "NONE"); }

bool UsesTls(const Endpoint& endpoint) {
  return !endpoint.ca_file.empty() ||
         Address::Parse(endpoint.address).scheme == Address::Scheme::kTls;
}

std::shared_ptr<grpc::Channel> MakeChannel(const std::string& target, const Endpoint& endpoint,
                                           Window window) {
  std::vector<std::unique_ptr<rpc::ClientInterceptorFactoryInterface>> interceptors;
  interceptors.push_back(std::make_unique<MissingCallNamerFactory>());
  if (!endpoint.token.empty()) {
    interceptors.push_back(std::make_unique<TokenSenderFactory>(endpoint.token));
  }
  grpc::ChannelArguments options = ChannelOptions(window);
  // A tunnel leads there, so that is the name which the server's certificate must have.
  if (target.starts_with("unix:")) options.SetString(GRPC_ARG_DEFAULT_AUTHORITY, "127.0.0.1");
  return rpc::CreateCustomChannelWithInterceptors(target, MakeCredentials(endpoint), options,
                                                  std::move(interceptors));
}

}  // namespace throng::client
