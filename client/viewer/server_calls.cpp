#include "client/viewer/server_calls.h"

#include <stdexcept>

#include "client/lib/connection.h"

namespace throng::viewer {
namespace {

using Stub = client::Connection::Stub;

template <typename Request>
Request About(const std::string& name) {
  Request request;
  request.set_name(name);
  return request;
}

}  // namespace

template <typename Response, typename Method, typename Request>
Response ServerCalls::Call(Method method, const Request& request) {
  grpc::ClientContext context;
  Response response;
  SetCallInProgress(&context);
  const grpc::Status status = (connection_.stub().*method)(&context, request, &response);
  SetCallInProgress(nullptr);
  connection_.Check(status);
  return response;
}

void ServerCalls::SetCallInProgress(grpc::ClientContext* context) {
  const std::scoped_lock lock(mutex_);
  in_progress_ = context;
  if (cancelled_ && context != nullptr) context->TryCancel();
}

void ServerCalls::Cancel() {
  const std::scoped_lock lock(mutex_);
  cancelled_ = true;
  if (in_progress_ != nullptr) in_progress_->TryCancel();
}

const std::string& ServerCalls::address() const { return connection_.address(); }

Greeting ServerCalls::Greet(const std::string& simulation) {
  const auto server =
      Call<v1::GetServerInfoResponse>(&Stub::GetServerInfo, v1::GetServerInfoRequest());
  const auto listing = Call<v1::ListModelsResponse>(&Stub::ListModels, v1::ListModelsRequest());
  if (listing.models().empty()) throw std::runtime_error(address() + " has no models");

  Greeting greeting{.device = server.info().device(),
                    .models = {listing.models().begin(), listing.models().end()}};
  if (!simulation.empty()) {
    greeting.simulation = GetSimulation(simulation).name();
  } else if (const std::vector<v1::Simulation> existing = ListSimulations(); !existing.empty()) {
    greeting.simulation = existing.front().name();
  }
  return greeting;
}

v1::Model ServerCalls::GetModel(const std::string& name) {
  return Call<v1::GetModelResponse>(&Stub::GetModel, About<v1::GetModelRequest>(name)).model();
}

std::vector<v1::Simulation> ServerCalls::ListSimulations() {
  const auto listing =
      Call<v1::ListSimulationsResponse>(&Stub::ListSimulations, v1::ListSimulationsRequest());
  return {listing.simulations().begin(), listing.simulations().end()};
}

v1::Simulation ServerCalls::GetSimulation(const std::string& name) {
  const auto request = About<v1::GetSimulationRequest>(name);
  return Call<v1::GetSimulationResponse>(&Stub::GetSimulation, request).simulation();
}

std::string ServerCalls::Create(const std::string& model, const std::string& preset) {
  v1::CreateSimulationRequest request;
  request.mutable_scene()->set_model(model);
  request.mutable_scene()->set_preset(preset);
  return Call<v1::CreateSimulationResponse>(&Stub::CreateSimulation, request).simulation().name();
}

void ServerCalls::Play(const std::string& name, std::optional<double> rate) {
  auto request = About<v1::PlayRequest>(name);
  if (rate) request.set_rate(*rate);
  Call<v1::PlayResponse>(&Stub::Play, request);
}

void ServerCalls::Pause(const std::string& name) {
  Call<v1::PauseResponse>(&Stub::Pause, About<v1::PauseRequest>(name));
}

void ServerCalls::Step(const std::string& name) {
  auto request = About<v1::StepRequest>(name);
  request.set_steps(1);
  Call<v1::StepResponse>(&Stub::Step, request);
}

void ServerCalls::Mutate(const std::string& name) {
  Call<v1::MutateResponse>(&Stub::Mutate, About<v1::MutateRequest>(name));
}

}  // namespace throng::viewer
