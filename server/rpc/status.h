#pragma once

#include <grpcpp/support/status.h>

#include <exception>

#include "server/base/error.h"
#include "server/base/log.h"
#include "server/base/printable.h"

namespace throng::rpc {

inline grpc::Status StatusOf(const std::exception& failure) {
  const auto code = [&] {
    if (dynamic_cast<const std::bad_alloc*>(&failure)) return grpc::RESOURCE_EXHAUSTED;
    const auto* error = dynamic_cast<const Error*>(&failure);
    if (!error) {
      log::Error("a call failed: {}", failure.what());
      return grpc::INTERNAL;
    }
    switch (error->code()) {
      case Error::Code::kInvalid:
        return grpc::INVALID_ARGUMENT;
      case Error::Code::kNotFound:
        return grpc::NOT_FOUND;
      case Error::Code::kExists:
        return grpc::ALREADY_EXISTS;
      case Error::Code::kTooLarge:
        return grpc::RESOURCE_EXHAUSTED;
      case Error::Code::kPrecondition:
        return grpc::FAILED_PRECONDITION;
      case Error::Code::kAborted:
        return grpc::ABORTED;
      case Error::Code::kDenied:
        return grpc::PERMISSION_DENIED;
      case Error::Code::kShutdown:
        break;
    }
    return grpc::UNAVAILABLE;
  }();
  return {code, Printable(failure.what())};
}

}  // namespace throng::rpc
