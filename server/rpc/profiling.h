#pragma once

#include "server/rpc/backend.h"
#include "server/rpc/call.h"
#include "throng/v1/service.pb.h"

// The calls that measure speed. Each sees to it that the call is answered.
namespace throng::rpc {

void ServeProfile(Backend& backend, const v1::ProfileRequest& request,
                  v1::ProfileResponse& response, Call& call);
void ServeBandwidth(Backend& backend, v1::MeasureBandwidthResponse& response, Call& call);

}  // namespace throng::rpc
