#pragma once

// Prints simulations, as text or JSON according to the context.

#include <string>

#include "client/cli/commands.h"
#include "throng/v1/model.pb.h"
#include "throng/v1/simulation.pb.h"

namespace throng::cli {

enum class Detail { kResults, kResultsAndParameters };

// What became of --until.
struct Until {
  // Empty if none was given.
  std::string condition;
  bool met = false;
};

// One line, and a notice if parameters await a reset.
void ReportStatus(const Context& context, const v1::Simulation& simulation);
// For a simulation whose stats and hash were measured. JSON always has the parameters.
void ReportMeasured(const Context& context, const v1::Simulation& simulation,
                    const v1::Model& model, Detail detail, const Until& until = {});

}  // namespace throng::cli
