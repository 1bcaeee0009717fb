#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "throng/v1/model.pb.h"
#include "throng/v1/simulation.pb.h"

namespace grpc {
class ClientContext;
}
namespace throng::client {
class Connection;
}

namespace throng::viewer {

// What the viewer learns from a server before it opens a window.
struct Greeting {
  v1::Device device;
  // At least one.
  std::vector<v1::Model> models;
  // The simulation to show first. Empty when the server has none.
  std::string simulation;
};

// The plain calls that the viewer makes, one at a time. Each waits for its answer, and throws
// client::CallError.
class ServerCalls {
 public:
  explicit ServerCalls(const client::Connection& connection) : connection_(connection) {}

  const client::Connection& connection() const { return connection_; }
  const std::string& address() const;

  // Checks that the simulation exists, or picks the first one if the name is empty.
  Greeting Greet(const std::string& simulation);

  v1::Model GetModel(const std::string& name);
  std::vector<v1::Simulation> ListSimulations();
  v1::Simulation GetSimulation(const std::string& name);
  // Returns the name that the server chose.
  std::string Create(const std::string& model, const std::string& preset);
  void Play(const std::string& name, std::optional<double> rate = std::nullopt);
  void Pause(const std::string& name);
  void Step(const std::string& name);
  void Mutate(const std::string& name);

  // Makes the call in progress and all later ones fail at once. Any thread may call it.
  void Cancel();

 private:
  template <typename Response, typename Method, typename Request>
  Response Call(Method method, const Request& request);
  void SetCallInProgress(grpc::ClientContext* context);

  const client::Connection& connection_;
  std::mutex mutex_;
  grpc::ClientContext* in_progress_ = nullptr;
  bool cancelled_ = false;
};

}  // namespace throng::viewer
