#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "client/cli/connect.h"
#include "client/cli/json_output.h"

namespace throng::cli {

struct Trial {
  std::string Label() const { return model + '/' + benchmark.name(); }
  // Those of all kinds, at the start.
  double CountAgents(const v1::Simulation& simulation) const;

  std::string model;
  v1::Benchmark benchmark;
  std::vector<std::string> kinds;
};

// For a temporary simulation of its scene.
v1::CreateSimulationRequest CreationOf(const Remote& remote, const Trial& trial,
                                       const client::Assignments& assignments);
// Returns the simulation with its stats and hash.
v1::Simulation StepAndMeasure(const Remote& remote, const std::string& name, std::uint64_t steps);

// Checks one benchmark, and times it if it passes. Returns its entry of the report. Throws
// CallError.
Json RunTrial(const Remote& remote, const Trial& trial, const BenchOptions& options);

}  // namespace throng::cli
