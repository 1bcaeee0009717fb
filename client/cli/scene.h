#pragma once

#include <optional>
#include <string>

#include "client/cli/connect.h"
#include "client/cli/options.h"
#include "client/lib/scoped_simulation.h"

namespace throng::cli {

// Lays assignments over the `params` of a request.
void Assign(const Assignments& assignments,
            google::protobuf::Map<std::string, google::protobuf::Value>& params);

// A request for a simulation that is not to outlive this process by more than the lease.
v1::CreateSimulationRequest TemporaryRequest(const Remote& remote, double lease_seconds);

// A new simulation that holds a scene, its input files included. It is deleted with this object
// unless it is kept, so one whose input is refused leaves no trace.
class StagedScene {
 public:
  // The request gives the name and the lease.
  StagedScene(const Remote& remote, const SceneOptions& scene, v1::CreateSimulationRequest request);

  const v1::Model& model() const { return model_; }
  // The simulation before any step.
  const v1::Simulation& start() const { return start_; }
  void Keep() { simulation_->Keep(); }

 private:
  v1::Model model_;
  std::optional<client::ScopedSimulation> simulation_;
  v1::Simulation start_;
};

}  // namespace throng::cli
