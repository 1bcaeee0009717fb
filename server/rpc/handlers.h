#pragma once

#include <grpcpp/server_context.h>
#include <grpcpp/support/server_callback.h>

#include "server/rpc/backend.h"
#include "server/rpc/gate.h"
#include "server/rpc/unary_call.h"
#include "throng/v1/service.pb.h"

// The calls that are too long to stand in service.cpp, by the file that has them. A unary handler
// sees to it that its call is answered. The others return a reactor that ends its own life.
namespace throng::rpc {

using Context = grpc::CallbackServerContext;
template <typename Request>
using Reader = grpc::ServerReadReactor<Request>;
template <typename Response>
using Writer = grpc::ServerWriteReactor<Response>;
using WatchReactor = grpc::ServerBidiReactor<v1::WatchRequest, v1::WatchResponse>;

// model_calls.cpp
void ServeCreate(Backend& backend, const v1::CreateSimulationRequest& request,
                 v1::CreateSimulationResponse& response, UnaryCall& call);
void ServeCheck(Backend& backend, const v1::CheckModelRequest& request,
                v1::CheckModelResponse& response, UnaryCall& call);
void ServeReload(Backend& backend, const v1::ReloadModelRequest& request,
                 v1::ReloadModelResponse& response, UnaryCall& call);

// profile_call.cpp
void ServeProfile(Backend& backend, const v1::ProfileRequest& request,
                  v1::ProfileResponse& response, UnaryCall& call);

// bandwidth_call.cpp
void ServeBandwidth(Backend& backend, v1::MeasureBandwidthResponse& response, UnaryCall& call);

// exposure_call.cpp
Writer<v1::RenderImageResponse>* ServeExposure(Backend& backend,
                                               const v1::RenderImageRequest& request,
                                               Rights rights);

// plot_call.cpp
Writer<v1::RenderImageResponse>* ServePlot(Backend& backend, const v1::RenderImageRequest& request,
                                           Rights rights);

// download_calls.cpp
Writer<v1::ReadAgentsResponse>* ServeAgents(Backend& backend, const v1::ReadAgentsRequest& request);
Writer<v1::ReadLinksResponse>* ServeLinks(Backend& backend, const v1::ReadLinksRequest& request);
Writer<v1::ReadTableResponse>* ServeTable(Backend& backend, const v1::ReadTableRequest& request);
Writer<v1::ReadGridResponse>* ServeGrid(Backend& backend, const v1::ReadGridRequest& request);
Writer<v1::MeasureNetworkResponse>* ServeNetwork(Backend& backend,
                                                 const v1::MeasureNetworkRequest& request);
Writer<v1::SaveSceneResponse>* ServeScene(Backend& backend, const v1::SaveSceneRequest& request);
Writer<v1::SaveSimulationResponse>* ServeArchive(Backend& backend,
                                                 const v1::SaveSimulationRequest& request);

// upload_calls.cpp
Reader<v1::WriteAgentsRequest>* ReceiveAgents(Backend& backend, Context& context,
                                              v1::WriteAgentsResponse& response);
Reader<v1::WriteLinksRequest>* ReceiveLinks(Backend& backend, Context& context,
                                            v1::WriteLinksResponse& response);
Reader<v1::WriteTableRequest>* ReceiveTable(Backend& backend, Context& context,
                                            v1::WriteTableResponse& response);
Reader<v1::WriteGridRequest>* ReceiveGrid(Backend& backend, Context& context,
                                          v1::WriteGridResponse& response);
Reader<v1::WriteInputRequest>* ReceiveInput(Backend& backend, Context& context,
                                            v1::WriteInputResponse& response);
Reader<v1::ParseSceneRequest>* ReceiveScene(Backend& backend, Context& context,
                                            v1::ParseSceneResponse& response);
Reader<v1::LoadSimulationRequest>* ReceiveArchive(Backend& backend, Context& context,
                                                  v1::LoadSimulationResponse& response);

// stats_calls.cpp
Writer<v1::StreamStatsResponse>* ServeStats(Backend& backend,
                                            const v1::StreamStatsRequest& request);

// ensemble_call.cpp
EnsembleReactor* ServeEnsemble(Backend& backend, Context& context);

// watch_call.cpp
WatchReactor* ServeWatch(Backend& backend, Rights rights);

}  // namespace throng::rpc
