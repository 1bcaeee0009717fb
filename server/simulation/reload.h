#pragma once

#include <memory>
#include <string>
#include <vector>

#include "server/simulation/simulation.h"

namespace throng::engine {

// A new version of a simulation's model.
struct ModelRevision {
  std::shared_ptr<const Program> program;
  v1::ModelSource source;
  // If not empty, the simulation starts again for this reason, even if its state fits.
  std::string restart_reason;
};

struct ReloadReport {
  // Empty if the state was kept.
  std::string restart_reason;
  std::vector<std::string> warnings;
};

// Makes the simulation that goes on with the new model, and leaves the old one as it is. Parameters
// that differ from the old model's preset keep their values; the others take the new one's.
Simulation Reload(const Simulation& old, const ModelRevision& revision, gpu::CommandList& commands,
                  ReloadReport& report);

}  // namespace throng::engine
