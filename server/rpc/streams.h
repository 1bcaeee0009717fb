#pragma once

#include <grpcpp/server_context.h>
#include <grpcpp/support/server_callback.h>

#include <functional>
#include <string>

#include "server/rpc/backend.h"
#include "server/rpc/gate.h"
#include "throng/v1/service.pb.h"

// The streaming calls. Each returns a reactor that looks after its own lifetime.
namespace throng::rpc {

// downloads.cpp
grpc::ServerWriteReactor<v1::RenderImageResponse>* ServeImage(
    Backend& backend, const v1::RenderImageRequest& request);
grpc::ServerWriteReactor<v1::ReadAgentsResponse>* ServeAgents(Backend& backend,
                                                              const v1::ReadAgentsRequest& request);
grpc::ServerWriteReactor<v1::ReadGridResponse>* ServeGrid(Backend& backend,
                                                          const v1::ReadGridRequest& request);
grpc::ServerWriteReactor<v1::MeasureNetworkResponse>* ServeNetwork(
    Backend& backend, const v1::MeasureNetworkRequest& request);
grpc::ServerWriteReactor<v1::SaveSceneResponse>* ServeScene(Backend& backend,
                                                            const v1::SaveSceneRequest& request);
grpc::ServerWriteReactor<v1::SaveSimulationResponse>* ServeArchive(
    Backend& backend, const v1::SaveSimulationRequest& request);

// uploads.cpp
// Adds a line for each of a simulation's input points that is blocked, and then calls `done`.
void WarnOfBlockages(Backend& backend, const std::string& name,
                     google::protobuf::RepeatedPtrField<std::string>& warnings,
                     const std::function<void()>& done);
grpc::ServerReadReactor<v1::WriteAgentsRequest>* ReceiveAgents(Backend& backend,
                                                               grpc::CallbackServerContext& context,
                                                               v1::WriteAgentsResponse& response);
grpc::ServerReadReactor<v1::WriteGridRequest>* ReceiveGrid(Backend& backend,
                                                           grpc::CallbackServerContext& context,
                                                           v1::WriteGridResponse& response);
grpc::ServerReadReactor<v1::WriteInputRequest>* ReceiveInput(Backend& backend,
                                                             grpc::CallbackServerContext& context,
                                                             v1::WriteInputResponse& response);
grpc::ServerReadReactor<v1::ParseSceneRequest>* ReceiveScene(Backend& backend,
                                                             grpc::CallbackServerContext& context,
                                                             v1::ParseSceneResponse& response);
grpc::ServerReadReactor<v1::LoadSimulationRequest>* ReceiveArchive(
    Backend& backend, grpc::CallbackServerContext& context, v1::LoadSimulationResponse& response);

// live.cpp: calls that follow a simulation as it runs.
grpc::ServerWriteReactor<v1::StreamStatsResponse>* ServeStats(
    Backend& backend, const v1::StreamStatsRequest& request);
grpc::ServerBidiReactor<v1::WatchRequest, v1::WatchResponse>* ServeWatch(Backend& backend,
                                                                         Rights rights);

}  // namespace throng::rpc
