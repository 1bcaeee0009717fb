#include "server/rpc/compiling.h"

#include <string>
#include <utility>

namespace throng::rpc {
namespace {

// A call may have waited long for its turn.
void RequireCaller(const Call& call) {
  if (call.Cancelled()()) throw Error(Error::Code::kAborted, "the call was cancelled");
}

void Install(engine::Runner& runner, const engine::Revision& revision,
             v1::ReloadModelResponse& response) {
  const engine::ReloadReport report = runner.Reload(revision);
  *response.mutable_simulation() = runner.Describe();
  *response.mutable_model() = revision.program->description();
  response.set_restart_reason(report.restart_reason);
  response.mutable_warnings()->Add(report.warnings.begin(), report.warnings.end());
}

}  // namespace

void ServeCreate(Backend& backend, const v1::CreateSimulationRequest& request,
                 v1::CreateSimulationResponse& response, Call& call) {
  const auto create = [&] {
    RequireCaller(call);
    engine::Archive start{backend.library.Compile(request.scene(), request.checked())};
    *start.header.mutable_scene() = request.scene();
    backend.scheduler.Create(request.name(), std::move(start), Seconds(request.lease_seconds()),
                             call.AnswerWithSimulation(&response));
  };
  if (request.scene().has_source()) {
    backend.InCompiling(call.Refuse(), create);
  } else {
    backend.InBulk(call.Refuse(), create);
  }
}

void ServeCheck(Backend& backend, const v1::CheckModelRequest& request,
                v1::CheckModelResponse& response, Call& call) {
  backend.InCompiling(call.Refuse(), [&] {
    RequireCaller(call);
    *response.mutable_model() =
        backend.library.Compile(request.source(), /*checked=*/true)->description();
    call.Finish(grpc::Status::OK);
  });
}

void ServeReload(Backend& backend, const v1::ReloadModelRequest& request,
                 v1::ReloadModelResponse& response, Call& call) {
  // Watchers learn of the refusal before the caller does.
  const OnFailure refuse = [&](const std::exception& failure) {
    backend.scheduler.With(request.name(), call.Refuse(),
                           [&call, status = StatusOf(failure)](engine::Runner& runner) {
                             runner.NoteRefusedReload(status.error_message());
                             call.Finish(status);
                           });
  };
  backend.InCompiling(refuse, [&, refuse] {
    RequireCaller(call);
    const engine::Revision revision{backend.library.Compile(request.source(), request.checked()),
                                    request.source(),
                                    request.reset() ? "a reset was asked for" : ""};
    backend.scheduler.With(request.name(), refuse, [&, revision](engine::Runner& runner) {
      Install(runner, revision, response);
      call.Finish(grpc::Status::OK);
    });
  });
}

}  // namespace throng::rpc
