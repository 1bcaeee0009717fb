// The unary calls that may have to compile a model.

#include <algorithm>
#include <utility>

#include "server/rpc/handlers.h"
#include "server/rpc/network_readback.h"
#include "server/sandbox/untrusted_source.h"
#include "server/simulation/overrides.h"

namespace throng::rpc {
namespace {

// A call may have waited long for its turn.
void RequireCaller(const UnaryCall& call) {
  if (call.Cancelled()()) throw Error(Error::Code::kAborted, "the call was cancelled");
}

bool GivesOnlyPoints(const v1::Scene& scene) {
  const auto is_list = [](const auto& input) { return input.second.has_list_value(); };
  return !scene.inputs().empty() &&
         std::all_of(scene.inputs().begin(), scene.inputs().end(), is_list);
}

}  // namespace

void ServeCreate(Backend& backend, const v1::CreateSimulationRequest& request,
                 v1::CreateSimulationResponse& response, UnaryCall& call) {
  const auto answer = [&](v1::Simulation simulation) {
    *response.mutable_simulation() = std::move(simulation);
    const auto finish = [&call] { call.Finish(grpc::Status::OK); };
    if (!GivesOnlyPoints(request.scene())) return finish();
    WarnOfBlockages(backend, response.simulation().name(), *response.mutable_warnings(), finish);
  };
  const auto create = [&, answer] {
    RequireCaller(call);
    v1::Scene scene = request.scene();
    if (scene.has_source()) *scene.mutable_source() = model::DecodeSource(scene.source());
    engine::Archive start{backend.library.Compile(scene, request.checked())};
    start.overrides = request.overrides();
    *start.header.mutable_scene() =
        request.agents_follow()
            ? engine::AwaitingAgents(scene, start.overrides, start.program->description())
            : engine::WithOverrides(scene, start.overrides, start.program->description());
    backend.scheduler.Create(
        request.name(), std::move(start),
        engine::Lease(Seconds(request.lease_seconds()), request.keep_after_lease()),
        {answer, call.Refuse()});
  };
  Workers& pool = request.scene().has_source() ? backend.compiling : backend.bulk;
  pool.Post(call.Refuse(), create);
}

void ServeCheck(Backend& backend, const v1::CheckModelRequest& request,
                v1::CheckModelResponse& response, UnaryCall& call) {
  backend.compiling.Post(call.Refuse(), [&] {
    RequireCaller(call);
    const v1::ModelSource source = model::DecodeSource(request.source());
    if (request.describe_only()) {
      *response.mutable_model() = backend.library.Load(source).description();
    } else {
      *response.mutable_model() = backend.library.Compile(source, /*checked=*/true)->description();
    }
    call.Finish(grpc::Status::OK);
  });
}

void ServeReload(Backend& backend, const v1::ReloadModelRequest& request,
                 v1::ReloadModelResponse& response, UnaryCall& call) {
  // Watchers learn of the refusal before the caller does.
  const OnFailure refuse = [&](const std::exception& failure) {
    backend.scheduler.With(request.name(), call.Refuse(),
                           [&call, status = StatusOf(failure)](engine::Runner& runner) {
                             runner.ShowReloadError(status.error_message());
                             call.Finish(status);
                           });
  };
  backend.compiling.Post(refuse, [&, refuse] {
    RequireCaller(call);
    const v1::ModelSource source = model::DecodeSource(request.source());
    const engine::ModelRevision revision{backend.library.Compile(source, request.checked()), source,
                                         request.reset() ? "a reset was asked for" : ""};
    backend.scheduler.With(request.name(), refuse, [&, revision](engine::Runner& runner) {
      const engine::ReloadReport report = runner.Reload(revision);
      *response.mutable_simulation() = runner.Describe();
      *response.mutable_model() = revision.program->description();
      response.set_restart_reason(report.restart_reason);
      response.mutable_warnings()->Add(report.warnings.begin(), report.warnings.end());
      call.Finish(grpc::Status::OK);
    });
  });
}

}  // namespace throng::rpc
