#pragma once

#include <grpcpp/impl/codegen/service_type.h>

#include <memory>

#include "server/rpc/backend.h"
#include "server/rpc/gate.h"

namespace throng::rpc {

// throng.v1.ThrongService. No handler blocks: each hands its work to the GPU thread or a pool.
std::unique_ptr<grpc::Service> MakeService(Backend& backend, Gate& gate);

}  // namespace throng::rpc
