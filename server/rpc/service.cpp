#include "server/rpc/service.h"

#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <type_traits>

#include "server/program/results_version.h"
#include "server/render/agent_picker.h"
#include "server/rpc/handlers.h"
#include "throng/v1/service.grpc.pb.h"

namespace throng::rpc {
namespace {

using Reactor = grpc::ServerUnaryReactor;
using engine::Runner;
using enum Rights;

void DescribeServer(const gpu::DeviceInfo& device, v1::ServerInfo& info) {
  info.set_version(THRONG_VERSION);
  info.set_results_version(engine::kResultsVersion);
  v1::Device& described = *info.mutable_device();
  described.set_name(device.name);
  described.set_driver(device.driver);
  described.set_uuid(device.uuid);
  described.set_software(device.software);
  described.set_memory_bytes(device.memory_bytes);

  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::uint64_t total_pages = 0;
  std::uint64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> total_pages >> resident_pages;
  info.set_resident_bytes(resident_pages * sysconf(_SC_PAGESIZE));
  // The kernel updates the peak lazily.
  info.set_peak_resident_bytes(
      std::max<std::uint64_t>(usage.ru_maxrss * 1024, info.resident_bytes()));
}

template <typename T>
std::optional<T> If(bool present, const T& value) {
  return present ? std::optional(value) : std::nullopt;
}

void DescribeAgent(const engine::AgentPicker::Picked& agent, v1::GetAgentResponse& response) {
  response.set_id(static_cast<std::uint32_t>(engine::NumberAt(agent.columns[0], 0)));
  for (int i = 1; i < agent.columns.size(); ++i) {
    (*response.mutable_values())[agent.columns[i].name()] = engine::NumberAt(agent.columns[i], 0);
  }
  response.set_kind(agent.kind);
  response.set_x(agent.x);
  response.set_y(agent.y);
}

// A call of any kind that ends before it has begun.
template <typename Base>
class Refusal : public Base {
 public:
  explicit Refusal(const grpc::Status& status) { this->Finish(status); }

 private:
  void OnDone() override { delete this; }
};

// Every method goes through Admit, with the rights that it needs.
class Service final : public v1::ThrongService::CallbackService {
 public:
  Service(Backend& backend, Gate& gate)
      : backend_(backend), scheduler_(backend.scheduler), gate_(gate) {}

  Reactor* GetServerInfo(Context* context, const v1::GetServerInfoRequest*,
                         v1::GetServerInfoResponse* response) override {
    return Unary(context, kWatch, [&](UnaryCall& call) {
      DescribeServer(backend_.device.info(), *response->mutable_info());
      response->set_watch_only(gate_.RightsOf(*context) == kWatch);
      response->set_accepts_models(backend_.library.accepts_uploads());
      call.Finish(grpc::Status::OK);
    });
  }

  Reactor* ListModels(Context* context, const v1::ListModelsRequest*,
                      v1::ListModelsResponse* response) override {
    return Unary(context, kWatch, [&](UnaryCall& call) {
      for (const v1::Model* model : backend_.library.models()) *response->add_models() = *model;
      call.Finish(grpc::Status::OK);
    });
  }

  Reactor* GetModel(Context* context, const v1::GetModelRequest* request,
                    v1::GetModelResponse* response) override {
    const auto answer = [response](const v1::Model& model, UnaryCall& call) {
      *response->mutable_model() = model;
      call.Finish(grpc::Status::OK);
    };
    if (request->simulation().empty()) {
      return Unary(context, kWatch,
                   [&](UnaryCall& call) { answer(backend_.library.model(request->name()), call); });
    }
    return With(context, kWatch, request->simulation(), [=](Runner& runner, UnaryCall& call) {
      answer(runner.simulation().program()->description(), call);
    });
  }

  Reactor* GetModelSource(Context* context, const v1::GetModelSourceRequest* request,
                          v1::GetModelSourceResponse* response) override {
    if (request->simulation().empty()) {
      return Unary(context, kWatch, [&](UnaryCall& call) {
        *response->mutable_source() = backend_.library.SourceOf(request->name());
        call.Finish(grpc::Status::OK);
      });
    }
    const auto answer = [this, response](Runner& runner, UnaryCall& call) {
      const v1::Scene scene = runner.simulation().Scene();
      *response->mutable_source() =
          scene.has_source() ? scene.source() : backend_.library.SourceOf(scene.model());
      // That is a path on another client's machine.
      response->mutable_source()->clear_folder();
      call.Finish(grpc::Status::OK);
    };
    return With(context, kWatch, request->simulation(), answer);
  }

  Reactor* CheckModel(Context* context, const v1::CheckModelRequest* request,
                      v1::CheckModelResponse* response) override {
    return Unary(context, kChange,
                 [&](UnaryCall& call) { ServeCheck(backend_, *request, *response, call); });
  }

  Reactor* ReloadModel(Context* context, const v1::ReloadModelRequest* request,
                       v1::ReloadModelResponse* response) override {
    return Unary(context, kChange,
                 [&](UnaryCall& call) { ServeReload(backend_, *request, *response, call); });
  }

  Reactor* CreateSimulation(Context* context, const v1::CreateSimulationRequest* request,
                            v1::CreateSimulationResponse* response) override {
    return Unary(context, kChange,
                 [&](UnaryCall& call) { ServeCreate(backend_, *request, *response, call); });
  }

  Reactor* GetSimulation(Context* context, const v1::GetSimulationRequest* request,
                         v1::GetSimulationResponse* response) override {
    return With(context, kWatch, request->name(), [=](Runner& runner, UnaryCall& call) {
      runner.Inspect({request->include_stats(), request->include_hash()},
                     call.AnswerWithSimulation(response));
    });
  }

  Reactor* ListSimulations(Context* context, const v1::ListSimulationsRequest*,
                           v1::ListSimulationsResponse* response) override {
    return Unary(context, kWatch, [&](UnaryCall& call) {
      scheduler_.List(call.Answer<std::vector<v1::Simulation>>([=](const auto& simulations) {
        response->mutable_simulations()->Add(simulations.begin(), simulations.end());
      }));
    });
  }

  Reactor* DeleteSimulation(Context* context, const v1::DeleteSimulationRequest* request,
                            v1::DeleteSimulationResponse*) override {
    return Unary(context, kChange, [&](UnaryCall& call) {
      scheduler_.Delete(request->name(), call.AnswerWithNothing());
    });
  }

  Reactor* RenewLease(Context* context, const v1::RenewLeaseRequest* request,
                      v1::RenewLeaseResponse*) override {
    return Unary(context, kChange, [&](UnaryCall& call) {
      scheduler_.RenewLease(request->name(), call.AnswerWithNothing());
    });
  }

  Reactor* SetParameters(Context* context, const v1::SetParametersRequest* request,
                         v1::SetParametersResponse* response) override {
    v1::Command command;
    *command.mutable_parameters() = request->change();
    return Apply(context, request->name(), command, response);
  }

  Reactor* Mutate(Context* context, const v1::MutateRequest* request,
                  v1::MutateResponse* response) override {
    return With(context, kChange, request->name(), [=](Runner& runner, UnaryCall& call) {
      runner.Apply(runner.Mutation(If(request->has_seed(), request->seed())),
                   call.AnswerWithSimulation(response));
    });
  }

  Reactor* UseTool(Context* context, const v1::UseToolRequest* request,
                   v1::UseToolResponse* response) override {
    v1::Command command;
    *command.mutable_pointer() = request->pointer();
    return Apply(context, request->name(), command, response);
  }

  Reactor* Reset(Context* context, const v1::ResetRequest* request,
                 v1::ResetResponse* response) override {
    v1::Command command;
    v1::Restart& restart = *command.mutable_restart();
    if (request->has_seed()) restart.set_seed(request->seed());
    return Apply(context, request->name(), command, response);
  }

  Reactor* Step(Context* context, const v1::StepRequest* request,
                v1::StepResponse* response) override {
    return With(context, kChange, request->name(), [=](Runner& runner, UnaryCall& call) {
      std::shared_ptr<engine::Until> until;
      if (!request->until().empty()) {
        until = std::make_shared<engine::Until>(
            engine::Until{{request->until(), runner.simulation().program()->description()}});
      }
      const auto fill = [=](v1::Simulation simulation) {
        *response->mutable_simulation() = std::move(simulation);
        response->set_until_met(until && until->met);
      };
      runner.Step({.steps = request->steps(),
                   .detail = {request->include_stats(), request->include_hash()},
                   .reply = call.Answer<v1::Simulation>(fill),
                   .cancelled = call.Cancelled(),
                   .until = until});
    });
  }

  Reactor* Play(Context* context, const v1::PlayRequest* request,
                v1::PlayResponse* response) override {
    return With(context, kChange, request->name(), [=](Runner& runner, UnaryCall& call) {
      runner.Play(If(request->has_rate(), request->rate()));
      call.AnswerWithSimulation(response).succeed(runner.Describe());
    });
  }

  Reactor* Pause(Context* context, const v1::PauseRequest* request,
                 v1::PauseResponse* response) override {
    return With(context, kChange, request->name(), [=](Runner& runner, UnaryCall& call) {
      runner.Pause();
      call.AnswerWithSimulation(response).succeed(runner.Describe());
    });
  }

  Reactor* Profile(Context* context, const v1::ProfileRequest* request,
                   v1::ProfileResponse* response) override {
    return Unary(context, kChange,
                 [&](UnaryCall& call) { ServeProfile(backend_, *request, *response, call); });
  }

  Reactor* MeasureBandwidth(Context* context, const v1::MeasureBandwidthRequest*,
                            v1::MeasureBandwidthResponse* response) override {
    return Unary(context, kChange,
                 [&](UnaryCall& call) { ServeBandwidth(backend_, *response, call); });
  }

  Reactor* GetAgent(Context* context, const v1::GetAgentRequest* request,
                    v1::GetAgentResponse* response) override {
    return Unary(context, kWatch, [&](UnaryCall& call) {
      const auto take = [request](const Runner& runner, gpu::CommandList& commands) {
        runner.BakeTextures();
        return engine::AgentPicker(
            runner.simulation(), request->view(),
            {request->kind(), If(request->has_id(), request->id()), request->x(), request->y()},
            commands);
      };
      const auto pick = [=, &call](const engine::AgentPicker& picker, std::uint64_t step) {
        response->set_step(step);
        DescribeAgent(picker.Pick(), *response);
        call.Finish(grpc::Status::OK);
      };
      backend_.Snapshot(request->name(), call.Refuse(), take, pick);
    });
  }

  // Recorded stats can hold a simulation up, which a watcher must not.
  Writer<v1::StreamStatsResponse>* StreamStats(Context* context,
                                               const v1::StreamStatsRequest* request) override {
    return Admit(context, request->every() == 0 ? kWatch : kChange,
                 [&] { return ServeStats(backend_, *request); });
  }

  Writer<v1::RenderImageResponse>* RenderImage(Context* context,
                                               const v1::RenderImageRequest* request) override {
    const auto serve = request->format() == v1::IMAGE_FORMAT_SVG ? ServePlot : ServeExposure;
    return Admit(context, kWatch,
                 [&] { return serve(backend_, *request, gate_.RightsOf(*context)); });
  }

  Writer<v1::ReadAgentsResponse>* ReadAgents(Context* context,
                                             const v1::ReadAgentsRequest* request) override {
    return Admit(context, kWatch, [&] { return ServeAgents(backend_, *request); });
  }

  Writer<v1::ReadLinksResponse>* ReadLinks(Context* context,
                                           const v1::ReadLinksRequest* request) override {
    return Admit(context, kWatch, [&] { return ServeLinks(backend_, *request); });
  }

  Writer<v1::ReadTableResponse>* ReadTable(Context* context,
                                           const v1::ReadTableRequest* request) override {
    return Admit(context, kWatch, [&] { return ServeTable(backend_, *request); });
  }

  Writer<v1::ReadGridResponse>* ReadGrid(Context* context,
                                         const v1::ReadGridRequest* request) override {
    return Admit(context, kWatch, [&] { return ServeGrid(backend_, *request); });
  }

  Writer<v1::MeasureNetworkResponse>* MeasureNetwork(
      Context* context, const v1::MeasureNetworkRequest* request) override {
    return Admit(context, kWatch, [&] { return ServeNetwork(backend_, *request); });
  }

  Writer<v1::SaveSceneResponse>* SaveScene(Context* context,
                                           const v1::SaveSceneRequest* request) override {
    return Admit(context, kWatch, [&] { return ServeScene(backend_, *request); });
  }

  Writer<v1::SaveSimulationResponse>* SaveSimulation(
      Context* context, const v1::SaveSimulationRequest* request) override {
    return Admit(context, kWatch, [&] { return ServeArchive(backend_, *request); });
  }

  Reader<v1::WriteAgentsRequest>* WriteAgents(Context* context,
                                              v1::WriteAgentsResponse* response) override {
    return Admit(context, kChange, [&] { return ReceiveAgents(backend_, *context, *response); });
  }

  Reader<v1::WriteLinksRequest>* WriteLinks(Context* context,
                                            v1::WriteLinksResponse* response) override {
    return Admit(context, kChange, [&] { return ReceiveLinks(backend_, *context, *response); });
  }

  Reader<v1::WriteTableRequest>* WriteTable(Context* context,
                                            v1::WriteTableResponse* response) override {
    return Admit(context, kChange, [&] { return ReceiveTable(backend_, *context, *response); });
  }

  Reader<v1::WriteGridRequest>* WriteGrid(Context* context,
                                          v1::WriteGridResponse* response) override {
    return Admit(context, kChange, [&] { return ReceiveGrid(backend_, *context, *response); });
  }

  Reader<v1::WriteInputRequest>* WriteInput(Context* context,
                                            v1::WriteInputResponse* response) override {
    return Admit(context, kChange, [&] { return ReceiveInput(backend_, *context, *response); });
  }

  Reader<v1::ParseSceneRequest>* ParseScene(Context* context,
                                            v1::ParseSceneResponse* response) override {
    return Admit(context, kChange, [&] { return ReceiveScene(backend_, *context, *response); });
  }

  Reader<v1::LoadSimulationRequest>* LoadSimulation(Context* context,
                                                    v1::LoadSimulationResponse* response) override {
    return Admit(context, kChange, [&] { return ReceiveArchive(backend_, *context, *response); });
  }

  EnsembleReactor* RunEnsemble(Context* context) override {
    return Admit(context, kChange, [&] { return ServeEnsemble(backend_, *context); });
  }

  WatchReactor* Watch(Context* context) override {
    return Admit(context, kWatch, [&] { return ServeWatch(backend_, gate_.RightsOf(*context)); });
  }

 private:
  template <typename Serve>
  std::invoke_result_t<Serve> Admit(Context* context, Rights needed, const Serve& serve) {
    const grpc::Status status = gate_.Admit(*context, needed);
    if (status.ok()) return serve();
    return new Refusal<std::remove_pointer_t<std::invoke_result_t<Serve>>>(status);
  }

  // `begin` must see to it that the call is answered, or throw.
  Reactor* Unary(Context* context, Rights needed, const std::function<void(UnaryCall&)>& begin) {
    return Admit(context, needed, [&]() -> Reactor* {
      auto* call = new UnaryCall(scheduler_);
      Attempt(call->Refuse(), [&] { begin(*call); });
      return call;
    });
  }

  // `work` runs on the GPU thread, and must answer the call unless it throws.
  Reactor* With(Context* context, Rights needed, const std::string& name,
                const std::function<void(Runner&, UnaryCall&)>& work) {
    return Unary(context, needed, [&](UnaryCall& call) {
      scheduler_.With(name, call.Refuse(), [&call, work](Runner& runner) { work(runner, call); });
    });
  }

  template <typename Response>
  Reactor* Apply(Context* context, const std::string& name, const v1::Command& command,
                 Response* response) {
    return With(context, kChange, name, [command, response](Runner& runner, UnaryCall& call) {
      runner.Apply(command, call.AnswerWithSimulation(response));
    });
  }

  Backend& backend_;
  engine::Scheduler& scheduler_;
  Gate& gate_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeService(Backend& backend, Gate& gate) {
  return std::make_unique<Service>(backend, gate);
}

}  // namespace throng::rpc
