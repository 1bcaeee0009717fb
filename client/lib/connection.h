#pragma once

#include <grpcpp/client_context.h>

#include <memory>
#include <stdexcept>
#include <string>

#include "throng/v1/service.grpc.pb.h"

namespace throng::client {

inline constexpr const char* kDefaultAddress = "127.0.0.1:7464";

// A call that failed. what() is one line, fit to show to a user.
class CallError : public std::runtime_error {
 public:
  CallError(grpc::StatusCode code, const std::string& message)
      : std::runtime_error(message), code_(code) {}
  grpc::StatusCode code() const { return code_; }

 private:
  grpc::StatusCode code_;
};

// A channel to one server. It connects on the first call, and any thread may use it.
class Connection {
 public:
  using Stub = v1::ThrongService::Stub;

  explicit Connection(std::string address);

  const std::string& address() const { return address_; }
  Stub& stub() const { return *stub_; }

  // Makes a unary call and waits for its answer: Call(&Stub::Pause, request). Throws CallError.
  template <typename Request, typename Response>
  Response Call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                const Request& request) const {
    grpc::ClientContext context;
    Response response;
    Check((stub().*method)(&context, request, &response));
    return response;
  }

  // Throws CallError unless the status is OK.
  void Check(const grpc::Status& status) const;

 private:
  std::string address_;
  std::unique_ptr<Stub> stub_;
};

}  // namespace throng::client
