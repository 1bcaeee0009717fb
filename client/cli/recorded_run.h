#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <string>

#include "client/cli/connect.h"
#include "client/cli/options.h"
#include "client/cli/run_outputs.h"
#include "client/lib/calls/stats_recorder.h"
#include "client/lib/calls/stats_writer.h"
#include "client/lib/calls/stepper.h"
#include "client/lib/calls/video_recorder.h"

namespace throng::cli {

// Steps a simulation, and writes the outputs of its run. It carries on after a sleep or a lost
// link. All arguments must outlive it.
class RecordedRun {
 public:
  RecordedRun(const Remote& remote, client::OpenedSource& source, const v1::Model& model,
              const std::string& until, const OutputOptions& options, RunOutputs& outputs);

  // Does that many steps, or fewer if `until` holds before. Returns the simulation after the last,
  // with its stats and hash. If the run is cut off or an output fails, it keeps what it can, and
  // then throws an error that says so.
  v1::Simulation Perform(std::uint64_t steps);

  bool until_met() const { return stepper_.until_met(); }

 private:
  // In recorded_run.cpp.
  void Skip();
  void AdvanceAtOnce(std::uint64_t steps);
  void AdvanceWithStats(std::uint64_t steps);
  void AdvanceWithStops(std::uint64_t steps);
  void WriteStats(std::uint64_t step, const google::protobuf::Map<std::string, double>& stats);
  // Fails only that output, unless the trouble is the whole run's.
  void Fill(const client::Output* output, const std::function<void()>& write);

  // In recorded_run_ending.cpp.
  void Finish();
  [[noreturn]] void Salvage(const std::exception& error);
  std::optional<std::uint64_t> Halt();
  void KeepState();
  void KeepUnfinished();
  // Returns the words that say so, or none if the simulation cannot outlast this command.
  std::string LeaveOnServer();
  void WriteSave(const Remote& remote) const;

  const Remote& remote_;
  client::OpenedSource& source_;
  RunOutputs& outputs_;
  v1::View view_;
  client::PictureOptions still_options_;
  std::uint64_t every_;
  std::uint64_t skip_;
  client::Reconnector reconnector_;
  client::Stepper stepper_;
  // The simulation after the latest steps, and whether those were the last.
  v1::Simulation latest_;
  bool stepped_ = false;

  std::optional<client::StatsWriter> stats_;
  std::optional<client::StatsRecorder> recorder_;
  std::optional<client::VideoRecorder> video_;
};

}  // namespace throng::cli
