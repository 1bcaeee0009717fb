#include "client/cli/scene.h"

#include <fmt/core.h>

#include <random>

#include "client/cli/text.h"
#include "client/lib/agents_csv.h"

namespace throng::cli {

void Assign(const Assignments& assignments,
            google::protobuf::Map<std::string, google::protobuf::Value>& params) {
  for (const auto& [key, text] : assignments) params[key].set_string_value(text);
}

v1::CreateSimulationRequest TemporaryRequest(const Remote& remote, double lease_seconds) {
  // The server reuses the names that it chooses. A client that wakes after its lease has run out
  // would then step and delete someone else's simulation.
  auto request =
      Named<v1::CreateSimulationRequest>(fmt::format("run-{:08x}", std::random_device()()));
  // A private server ends with this process anyway, and without a lease a run survives Ctrl-Z.
  if (!remote.is_private()) request.set_lease_seconds(lease_seconds);
  return request;
}

StagedScene::StagedScene(const Remote& remote, const SceneOptions& scene,
                         v1::CreateSimulationRequest request)
    : model_(remote.GetModel(scene.source)) {
  std::optional<client::CsvTable> agents;
  if (scene.agents_in) {
    agents = client::ReadAgentsCsv(*scene.agents_in, model_);
    for (const std::string& warning : agents->warnings) Notify("warning: " + warning);
  }

  v1::Scene& message = *request.mutable_scene();
  message.set_model(model_.name());
  message.set_preset(scene.preset);
  message.set_seed(scene.seed);
  message.set_start_step(scene.start_step);
  Assign(scene.assignments, *message.mutable_params());
  simulation_.emplace(remote, request);
  start_ =
      agents ? client::UploadAgents(remote, simulation_->name(), *agents) : simulation_->initial();
}

}  // namespace throng::cli
