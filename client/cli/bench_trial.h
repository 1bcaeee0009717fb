#pragma once

#include <string>

#include "client/cli/connect.h"
#include "client/cli/json_output.h"

namespace throng::cli {

struct Trial {
  std::string Label() const { return model + '/' + benchmark.name(); }

  std::string model;
  v1::Benchmark benchmark;
};

// Checks one benchmark, and times it if it passes. Returns its entry of the report. Throws
// CallError.
Json RunTrial(const Remote& remote, const Trial& trial, const BenchOptions& options);

}  // namespace throng::cli
