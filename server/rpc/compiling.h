#pragma once

#include "server/rpc/backend.h"
#include "server/rpc/call.h"
#include "throng/v1/service.pb.h"

// The unary calls that may have to compile a model. Each sees to it that the call is answered.
namespace throng::rpc {

void ServeCreate(Backend& backend, const v1::CreateSimulationRequest& request,
                 v1::CreateSimulationResponse& response, Call& call);
void ServeCheck(Backend& backend, const v1::CheckModelRequest& request,
                v1::CheckModelResponse& response, Call& call);
void ServeReload(Backend& backend, const v1::ReloadModelRequest& request,
                 v1::ReloadModelResponse& response, Call& call);

}  // namespace throng::rpc
