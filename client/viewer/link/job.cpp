#include "client/viewer/link/job.h"

#include "client/lib/connection.h"
#include "client/lib/files/input_error.h"
#include "client/lib/private_server.h"

namespace throng::viewer {

Failure Failure::Of(const std::exception& error) {
  Failure failure{.reason = error.what()};
  if (dynamic_cast<const client::NoServerProgram*>(&error) != nullptr) {
    failure.kind = Kind::kNoServerProgram;
  } else if (dynamic_cast<const client::InputError*>(&error) != nullptr) {
    failure.kind = Kind::kBadInput;
  } else if (const auto* call = dynamic_cast<const client::CallError*>(&error)) {
    switch (call->code()) {
      case grpc::StatusCode::NOT_FOUND:
      case grpc::StatusCode::INVALID_ARGUMENT:
        failure.kind = Kind::kBadInput;
        break;
      case grpc::StatusCode::UNAUTHENTICATED:
        failure.kind = Kind::kBadToken;
        break;
      case grpc::StatusCode::ABORTED:
      case grpc::StatusCode::CANCELLED:
        failure.kind = Kind::kCutShort;
        break;
      default:
        break;
    }
  }
  return failure;
}

}  // namespace throng::viewer
