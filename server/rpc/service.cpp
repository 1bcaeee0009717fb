#include "server/rpc/service.h"

#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <fstream>

#include "server/engine/profile.h"
#include "server/rpc/status.h"
#include "server/rpc/streams.h"
#include "throng/v1/service.grpc.pb.h"

namespace throng::rpc {
namespace {

using Context = grpc::CallbackServerContext;
using Reactor = grpc::ServerUnaryReactor;
using engine::Runner;

// A unary call in progress. Its request and response live until it is finished.
class Call : public Reactor {
 public:
  explicit Call(engine::Scheduler& scheduler) : scheduler_(scheduler) {}

  OnFailure Refuse() {
    return [this](const std::exception& failure) { Finish(StatusOf(failure)); };
  }

  // A reply that passes its result to `fill`, and finishes the call.
  template <typename Result, typename Fill>
  Reply<Result> Answer(Fill fill) {
    const auto succeed = [this, fill](Result result) {
      fill(std::move(result));
      Finish(grpc::Status::OK);
    };
    return {succeed, Refuse()};
  }

  template <typename Response>
  Reply<v1::Simulation> AnswerWithSimulation(Response* response) {
    return Answer<v1::Simulation>(
        [response](v1::Simulation result) { *response->mutable_simulation() = std::move(result); });
  }

  Reply<std::monostate> AnswerWithNothing() {
    return Answer<std::monostate>([](std::monostate) {});
  }

  std::function<bool()> Cancelled() const {
    return [this] { return cancelled_.load(); };
  }

 private:
  void OnCancel() override {
    cancelled_ = true;
    scheduler_.Wake();
  }
  void OnDone() override { delete this; }

  engine::Scheduler& scheduler_;
  std::atomic<bool> cancelled_ = false;
};

void DescribeServer(const gpu::DeviceInfo& device, v1::ServerInfo& info) {
  info.set_version(THRONG_VERSION);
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

class Service final : public v1::ThrongService::CallbackService {
 public:
  explicit Service(Backend& backend) : backend_(backend), scheduler_(backend.scheduler) {}

  Reactor* GetServerInfo(Context*, const v1::GetServerInfoRequest*,
                         v1::GetServerInfoResponse* response) override {
    return AtOnce([&] { DescribeServer(backend_.device.info(), *response->mutable_info()); });
  }

  Reactor* ListModels(Context*, const v1::ListModelsRequest*,
                      v1::ListModelsResponse* response) override {
    return AtOnce([&] {
      for (const v1::Model* model : backend_.library.models()) *response->add_models() = *model;
    });
  }

  Reactor* GetModel(Context*, const v1::GetModelRequest* request,
                    v1::GetModelResponse* response) override {
    return AtOnce([&] { *response->mutable_model() = backend_.library.model(request->name()); });
  }

  Reactor* CreateSimulation(Context*, const v1::CreateSimulationRequest* request,
                            v1::CreateSimulationResponse* response) override {
    auto* call = new Call(scheduler_);
    backend_.pool.Post([=, this] {
      Attempt(call->Refuse(), [&] {
        scheduler_.Create(request->name(), backend_.library.Compile(request->scene().model()),
                          request->scene(), Seconds(request->lease_seconds()),
                          call->AnswerWithSimulation(response));
      });
    });
    return call;
  }

  Reactor* GetSimulation(Context*, const v1::GetSimulationRequest* request,
                         v1::GetSimulationResponse* response) override {
    return With(request->name(), [=](Runner& runner, Call& call) {
      runner.Inspect({request->include_stats(), request->include_hash()},
                     call.AnswerWithSimulation(response).succeed);
    });
  }

  Reactor* ListSimulations(Context*, const v1::ListSimulationsRequest*,
                           v1::ListSimulationsResponse* response) override {
    auto* call = new Call(scheduler_);
    scheduler_.List(call->Answer<std::vector<v1::Simulation>>([=](const auto& simulations) {
      response->mutable_simulations()->Add(simulations.begin(), simulations.end());
    }));
    return call;
  }

  Reactor* DeleteSimulation(Context*, const v1::DeleteSimulationRequest* request,
                            v1::DeleteSimulationResponse*) override {
    auto* call = new Call(scheduler_);
    scheduler_.Delete(request->name(), call->AnswerWithNothing());
    return call;
  }

  Reactor* RenewLease(Context*, const v1::RenewLeaseRequest* request,
                      v1::RenewLeaseResponse*) override {
    auto* call = new Call(scheduler_);
    scheduler_.RenewLease(request->name(), call->AnswerWithNothing());
    return call;
  }

  Reactor* SetParameters(Context*, const v1::SetParametersRequest* request,
                         v1::SetParametersResponse* response) override {
    v1::Command command;
    *command.mutable_parameters() = request->change();
    return Apply(request->name(), command, response);
  }

  Reactor* Mutate(Context*, const v1::MutateRequest* request,
                  v1::MutateResponse* response) override {
    return With(request->name(), [=](Runner& runner, Call& call) {
      runner.Apply(runner.Mutation(If(request->has_seed(), request->seed())),
                   call.AnswerWithSimulation(response).succeed);
    });
  }

  Reactor* UseTool(Context*, const v1::UseToolRequest* request,
                   v1::UseToolResponse* response) override {
    v1::Command command;
    *command.mutable_pointer() = request->pointer();
    return Apply(request->name(), command, response);
  }

  Reactor* Reset(Context*, const v1::ResetRequest* request, v1::ResetResponse* response) override {
    v1::Command command;
    v1::Restart& restart = *command.mutable_restart();
    if (request->has_seed()) restart.set_seed(request->seed());
    return Apply(request->name(), command, response);
  }

  Reactor* Step(Context*, const v1::StepRequest* request, v1::StepResponse* response) override {
    return With(request->name(), [=](Runner& runner, Call& call) {
      runner.Step({.steps = request->steps(),
                   .detail = {request->include_stats(), request->include_hash()},
                   .reply = call.AnswerWithSimulation(response),
                   .cancelled = call.Cancelled()});
    });
  }

  Reactor* Play(Context*, const v1::PlayRequest* request, v1::PlayResponse* response) override {
    return Change(request->name(), response,
                  [=](Runner& runner) { runner.Play(If(request->has_rate(), request->rate())); });
  }

  Reactor* Pause(Context*, const v1::PauseRequest* request, v1::PauseResponse* response) override {
    return Change(request->name(), response, [](Runner& runner) { runner.Pause(); });
  }

  Reactor* Profile(Context*, const v1::ProfileRequest* request,
                   v1::ProfileResponse* response) override {
    const auto fill = [response](const engine::Profile& profile) {
      *response->mutable_simulation() = profile.simulation;
      response->set_wall_milliseconds(profile.wall_milliseconds);
      response->mutable_step_passes()->Add(profile.step_passes.begin(), profile.step_passes.end());
      response->mutable_draw_passes()->Add(profile.draw_passes.begin(), profile.draw_passes.end());
    };
    return With(request->name(), [=](Runner& runner, Call& call) {
      engine::RunProfile(runner, request->steps(), If(request->has_view(), request->view()),
                         call.Cancelled(), call.Answer<engine::Profile>(fill));
    });
  }

  grpc::ServerWriteReactor<v1::RenderImageResponse>* RenderImage(
      Context*, const v1::RenderImageRequest* request) override {
    return ServeImage(backend_, *request);
  }

  grpc::ServerWriteReactor<v1::StreamStatsResponse>* StreamStats(
      Context*, const v1::StreamStatsRequest* request) override {
    return ServeStats(backend_, *request);
  }

  grpc::ServerWriteReactor<v1::ReadAgentsResponse>* ReadAgents(
      Context*, const v1::ReadAgentsRequest* request) override {
    return ServeAgents(backend_, *request);
  }

  grpc::ServerReadReactor<v1::WriteAgentsRequest>* WriteAgents(
      Context* context, v1::WriteAgentsResponse* response) override {
    return ReceiveAgents(backend_, *context, *response);
  }

  grpc::ServerWriteReactor<v1::ReadGridResponse>* ReadGrid(
      Context*, const v1::ReadGridRequest* request) override {
    return ServeGrid(backend_, *request);
  }

  grpc::ServerReadReactor<v1::WriteGridRequest>* WriteGrid(
      Context* context, v1::WriteGridResponse* response) override {
    return ReceiveGrid(backend_, *context, *response);
  }

  grpc::ServerBidiReactor<v1::WatchRequest, v1::WatchResponse>* Watch(Context*) override {
    return ServeWatch(backend_);
  }

 private:
  Reactor* AtOnce(const std::function<void()>& work) {
    auto* call = new Call(scheduler_);
    Attempt(call->Refuse(), [&] {
      work();
      call->Finish(grpc::Status::OK);
    });
    return call;
  }

  // `work` runs on the GPU thread, and must answer the call unless it throws.
  Reactor* With(const std::string& name, std::function<void(Runner&, Call&)> work) {
    auto* call = new Call(scheduler_);
    scheduler_.With(name, call->Refuse(),
                    [call, work = std::move(work)](Runner& runner) { work(runner, *call); });
    return call;
  }

  // Makes a change, and answers with the simulation as it then is.
  template <typename Response>
  Reactor* Change(const std::string& name, Response* response,
                  std::function<void(Runner&)> change) {
    return With(name, [response, change = std::move(change)](Runner& runner, Call& call) {
      change(runner);
      call.AnswerWithSimulation(response).succeed(runner.Describe());
    });
  }

  template <typename Response>
  Reactor* Apply(const std::string& name, const v1::Command& command, Response* response) {
    return With(name, [command, response](Runner& runner, Call& call) {
      runner.Apply(command, call.AnswerWithSimulation(response).succeed);
    });
  }

  Backend& backend_;
  engine::Scheduler& scheduler_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeService(Backend& backend) {
  return std::make_unique<Service>(backend);
}

}  // namespace throng::rpc
