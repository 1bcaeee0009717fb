#pragma once

#include <cstdint>
#include <optional>

#include "client/cli/connect.h"
#include "client/cli/options.h"
#include "client/cli/run_outputs.h"
#include "client/lib/agents_csv.h"
#include "client/lib/stats_csv.h"
#include "client/lib/video/video_recorder.h"

namespace throng::cli {

// Steps a simulation, and fills the outputs of its run. All arguments must outlive it.
class RecordedRun {
 public:
  RecordedRun(const Remote& remote, const client::OpenedSource& source, const v1::Model& model,
              const OutputOptions& options, RunOutputs& outputs);

  // Returns the simulation after the last step, with its stats and hash.
  v1::Simulation Perform(std::uint64_t steps);

 private:
  void CheckCamera() const;
  v1::Simulation Step(std::uint64_t steps, bool last) const;
  v1::Simulation AdvanceAtOnce(std::uint64_t steps);
  v1::Simulation AdvanceWithStops(std::uint64_t steps);
  void WriteFinalState();

  const Remote& remote_;
  const client::OpenedSource& source_;
  RunOutputs& outputs_;
  v1::View view_;
  std::uint64_t every_;
  std::optional<client::StatsCsvWriter> stats_;
  std::optional<client::AgentsCsvWriter> trajectory_;
  std::optional<client::VideoRecorder> video_;
};

}  // namespace throng::cli
