#pragma once

// Makes a simulation from whatever a user can name as its start.

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "client/lib/calls/reading_options.h"
#include "client/lib/calls/scoped_simulation.h"
#include "client/lib/calls/warning.h"
#include "client/lib/remote.h"

namespace throng::client {

// Parameter keys with their values as typed. The server knows the types, so it does the parsing.
using Assignments = std::vector<std::pair<std::string, std::string>>;

// Lays assignments over `params`. A bare key also replaces the per-species keys that were there.
void Assign(const Assignments& assignments,
            google::protobuf::Map<std::string, google::protobuf::Value>& params);

// A start, and what the user lays over it.
struct Source {
  bool IsChanged() const {
    return preset || seed || start_step || !assignments.empty() || !inputs.empty() ||
           !reading.empty();
  }

  // A model's name, or the path of a scene (.toml or .png), a .throng file or a model's folder.
  std::string location;
  std::optional<std::string> preset;
  std::optional<std::uint64_t> seed;
  std::optional<std::uint64_t> start_step;
  Assignments assignments;
  // Paths of files by input, such as "agents".
  std::map<std::string, std::string> inputs;
  ReadingOptions reading;
  // For the darkroom's parameter of this name, if the model has not hidden it with its own. Scenes
  // then carry it, and the server is ready for it from the first step.
  std::optional<std::uint32_t> shutter;
};

// What the server is to call the simulation, its lease, and whether to check it. As in
// CreateSimulationRequest.
struct Placement {
  std::string name;
  Lease lease;
  bool checked = false;
};

// A new simulation that holds a source, its input files included. It is deleted with this object
// unless it is kept, so one whose input is refused leaves no trace.
class OpenedSource {
 public:
  // Throws InputError and CallError.
  OpenedSource(const Remote& remote, const Source& source, const Placement& placement,
               const Warn& warn);

  // The simulation before any step.
  const v1::Simulation& start() const { return start_; }
  const std::string& name() const { return start_.name(); }
  ScopedSimulation& simulation() { return *simulation_; }
  void Keep() { simulation_->Keep(); }

 private:
  std::unique_ptr<ScopedSimulation> simulation_;
  v1::Simulation start_;
};

// Whether the location is spelt as a model's name could be. Any other is a path.
bool IsBareName(const std::string& location);

// Whether the location stands for one of the server's models, and not for a path.
bool NamesModel(const Remote& remote, const std::string& location);

}  // namespace throng::client
