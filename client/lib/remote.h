#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>

#include "client/lib/connection.h"
#include "client/lib/private_server.h"
#include "client/lib/versions.h"

namespace throng::client {

using Stub = Connection::Stub;

// A request about the simulation or model with this name.
template <typename Request>
Request Named(const std::string& name) {
  Request request;
  request.set_name(name);
  return request;
}

// The context of one call, which is cancelled when a stop is requested.
class CallContext : public grpc::ClientContext {
 public:
  explicit CallContext(const std::stop_token& stop) : on_stop_(stop, [this] { TryCancel(); }) {}

 private:
  std::stop_callback<std::function<void()>> on_stop_;
};

// A server for blocking code to call. Requesting a stop ends its calls with CANCELLED.
class Remote {
 public:
  // Without an endpoint, starts a private server on that device, which ends with this object.
  Remote(const std::optional<Endpoint>& endpoint, std::stop_token stop,
         const std::optional<std::string>& device = {})
      : private_server_(endpoint ? nullptr : std::make_unique<PrivateServer>(device)),
        own_connection_(endpoint ? std::make_unique<Connection>(*endpoint, stop)
                                 : std::make_unique<Connection>(private_server_->address())),
        connection_(*own_connection_),
        stop_(std::move(stop)) {}
  // Borrows a connection, which must outlive this object.
  Remote(const Connection& connection, std::stop_token stop)
      : connection_(connection), stop_(std::move(stop)) {}

  bool is_private() const { return private_server_ != nullptr; }
  const Connection& connection() const { return connection_; }
  const std::stop_token& stop() const { return stop_; }

  // Makes a unary call and waits for its answer: Call(&Stub::Pause, request). Throws CallError.
  template <typename Request, typename Response>
  Response Call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                const Request& request) const {
    connection_.Require(NeedOf(request), stop_);
    CallContext context(stop_);
    Response response;
    connection_.Check((connection_.stub().*method)(&context, request, &response));
    return response;
  }

  v1::Model GetModel(const std::string& name) const {
    return Call(&Stub::GetModel, Named<v1::GetModelRequest>(name)).model();
  }

  // Also describes a model that was uploaded with the simulation.
  v1::Model GetModelOf(const std::string& simulation) const {
    v1::GetModelRequest request;
    request.set_simulation(simulation);
    return Call(&Stub::GetModel, request).model();
  }

 private:
  std::unique_ptr<PrivateServer> private_server_;
  std::unique_ptr<Connection> own_connection_;
  const Connection& connection_;
  std::stop_token stop_;
};

// The answers to a streaming call. Destroying it early cancels the call.
template <typename Response>
class ResponseStream {
 public:
  using Reader = std::unique_ptr<grpc::ClientReader<Response>>;

  template <typename Request>
  ResponseStream(const Remote& remote, Reader (Stub::*method)(grpc::ClientContext*, const Request&),
                 const Request& request)
      : connection_(remote.connection()), context_(remote.stop()) {
    connection_.Require(NeedOf(request), remote.stop());
    reader_ = (connection_.stub().*method)(&context_, request);
  }

  // Waits for the next answer. Returns nothing after the last, and must not be called again then.
  // Throws CallError.
  std::optional<Response> Next() {
    if (Response response; reader_->Read(&response)) {
      connection_.NoteAnswer();
      return response;
    }
    connection_.Check(reader_->Finish());
    return std::nullopt;
  }

  // Waits until the server has begun its answer. Call it before Next, if at all.
  void AwaitStart() { reader_->WaitForInitialMetadata(); }

  // Makes Next throw. Any thread may call it.
  void Cancel() { context_.TryCancel(); }

 private:
  const Connection& connection_;
  CallContext context_;
  Reader reader_;
};

}  // namespace throng::client
