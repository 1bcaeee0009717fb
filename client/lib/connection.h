#pragma once

#include <grpcpp/client_context.h>

#include <atomic>
#include <memory>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>

#include "client/lib/channel.h"
#include "client/lib/endpoint.h"
#include "client/lib/versions.h"
#include "throng/v1/service.grpc.pb.h"

namespace throng::client {

class SshTunnel;

// A call that failed. what() is one line, fit to show to a user.
class CallError : public std::runtime_error {
 public:
  CallError(grpc::StatusCode code, const std::string& message)
      : std::runtime_error(message), code_(code) {}
  grpc::StatusCode code() const { return code_; }

 private:
  grpc::StatusCode code_;
};

// A call that failed for want of a link to the server. It may or may not have had its effect.
class Outage : public CallError {
 public:
  explicit Outage(const std::string& message) : CallError(grpc::StatusCode::UNAVAILABLE, message) {}
};

// A channel to one server. It connects on the first call, and any thread may use it.
class Connection {
 public:
  using Stub = v1::ThrongService::Stub;

  // For ssh:// it waits until ssh has logged in, or a stop is requested. Throws InputError for a
  // bad address, a bad file of certificates or an exposed token, and std::runtime_error with ssh's
  // reason.
  explicit Connection(Endpoint endpoint, const std::stop_token& stop = {});
  // Without a token or certificates.
  explicit Connection(std::string address);
  ~Connection();

  const Endpoint& endpoint() const { return endpoint_; }
  const std::string& address() const { return endpoint_.address; }
  // Whether its ssh has ended, so that it needs LogInAgain. In every other case it reconnects by
  // itself.
  bool is_lost() const;
  // Waits and throws like the constructor. Only one thread may call it.
  void LogInAgain(const std::stop_token& stop) const;
  Stub& stub() const { return *stub_; }
  // For Watch, whose frames and controls have a socket to themselves, except with Windows' ssh.
  Stub& watch_stub() const { return *watch_stub_; }
  // What those two call through, for calls that need no stub.
  const std::shared_ptr<grpc::Channel>& channel(Window window) const {
    return window == Window::kWide ? wide_ : narrow_;
  }

  // Makes a unary call and waits for its answer: Call(&Stub::Pause, request). Throws CallError.
  template <typename Request, typename Response>
  Response Call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                const Request& request) const {
    Require(NeedOf(request));
    grpc::ClientContext context;
    Response response;
    Check((stub().*method)(&context, request, &response));
    return response;
  }

  // These two ask the server for its version, and throw CallError. Require does so too if the
  // server lacks the ability.
  bool ServerHas(const Ability& ability, const std::stop_token& stop = {}) const;
  void Require(const std::optional<Ability>& ability, const std::stop_token& stop = {}) const;

  // Throws CallError unless the status is OK.
  void Check(const grpc::Status& status) const;
  // For a stream's messages. A server that has once answered is said to have gone away.
  void NoteAnswer() const { answered_ = true; }

 private:
  std::string AskVersion(const std::stop_token& stop) const;
  std::string Explain(const grpc::Status& status) const;
  std::string ExplainUnavailable(const std::string& detail) const;
  std::string ServerName() const;

  Endpoint endpoint_;
  std::unique_ptr<SshTunnel> tunnel_;
  std::shared_ptr<grpc::Channel> wide_;
  std::shared_ptr<grpc::Channel> narrow_;
  std::unique_ptr<Stub> stub_;
  std::unique_ptr<Stub> watch_stub_;
  mutable std::atomic<bool> answered_ = false;
};

}  // namespace throng::client
