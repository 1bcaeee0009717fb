#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <system_error>

#include "client/cli/commands.h"
#include "client/cli/connect.h"
#include "client/cli/picture_file.h"
#include "client/cli/progress.h"
#include "client/cli/scene.h"
#include "client/cli/simulation_report.h"
#include "client/lib/agents_csv.h"
#include "client/lib/input_error.h"
#include "client/lib/stats_recorder.h"

namespace throng::cli {
namespace {

using client::AgentsCsvWriter;
using client::InputError;

// The files of a run, opened before it starts so that a bad path costs no time.
struct Outputs {
  explicit Outputs(const RunOptions& options) {
    if (options.agents_out) agents.emplace(Claim(*options.agents_out), Layout::kAgents);
    if (options.trajectory_out)
      trajectory.emplace(Claim(*options.trajectory_out), Layout::kTrajectory);
    if (options.stats_out) stats.emplace(Claim(*options.stats_out));
    if (options.picture.path) picture.emplace(Claim(*options.picture.path), options.picture);
  }

  bool uses_standard_output() const { return claimed_.contains("-"); }

  std::optional<AgentsCsvWriter> agents;
  std::optional<AgentsCsvWriter> trajectory;
  std::optional<client::OutputFile> stats;
  std::optional<PictureFile> picture;

 private:
  using Layout = AgentsCsvWriter::Layout;

  // Returns the path, unless another output has it.
  std::string Claim(const std::string& path) {
    namespace fs = std::filesystem;
    std::error_code error;
    const fs::path identity = client::IsStandardOutput(path)
                                  ? "-"
                                  : fs::weakly_canonical(fs::absolute(path, error), error);
    if (!error && identity != "/dev/null" && !claimed_.insert(identity).second) {
      throw InputError(fmt::format("two outputs would both be written to {}", path));
    }
    return path;
  }

  std::set<std::filesystem::path> claimed_;
};

// Does the run's steps while recording them. Returns the simulation after the last, measured.
v1::Simulation Advance(const Remote& remote, const StagedScene& scene, const RunOptions& options,
                       Outputs& outputs) {
  const std::string& name = scene.start().name();
  const std::uint64_t every = options.every.value_or(1);
  const Progress progress(remote, name, options.steps, scene.model().name());
  std::optional<client::StatsRecorder> stats;
  if (outputs.stats)
    stats.emplace(remote, name, scene.model(), options.steps, every, *outputs.stats);
  if (outputs.trajectory && options.steps > 0) outputs.trajectory->Append(remote, name);

  // Only a trajectory needs the simulation to stand still on the way.
  const std::uint64_t stride = outputs.trajectory ? every : options.steps;
  auto request = Named<v1::StepRequest>(name);
  v1::Simulation simulation;
  std::uint64_t left = options.steps;
  do {
    request.set_steps(std::min(stride, left));
    left -= request.steps();
    request.set_include_stats(left == 0);
    request.set_include_hash(left == 0);
    simulation = remote.Call(&Stub::Step, request).simulation();
    if (outputs.trajectory) outputs.trajectory->Append(remote, name);
  } while (left > 0);

  if (stats) stats->Finish(simulation);
  return simulation;
}

}  // namespace

void Run(const Context& context, const RunOptions& options) {
  if (options.every && !options.stats_out && !options.trajectory_out) {
    throw InputError("--every requires --stats-out or --trajectory-out");
  }
  Outputs outputs(options);
  if (context.json && outputs.uses_standard_output()) {
    throw InputError("--json and a CSV cannot share standard output");
  }

  const Remote remote = ConnectOrStart(context);
  const StagedScene scene(remote, options.scene, TemporaryRequest(remote, options.lease_seconds));
  const std::string& name = scene.start().name();
  if (outputs.picture) outputs.picture->CheckCamera(remote, name);

  v1::Simulation last = Advance(remote, scene, options, outputs);

  if (outputs.stats) outputs.stats->Commit();
  if (outputs.trajectory) outputs.trajectory->Commit();
  if (outputs.agents) {
    outputs.agents->Append(remote, name);
    outputs.agents->Commit();
  }
  if (outputs.picture) outputs.picture->Save(remote, name);

  if (outputs.uses_standard_output()) return;
  // The name is random, and equal runs should print equal results.
  last.clear_name();
  ReportMeasured(context, last, scene.model(), Detail::kResults);
}

}  // namespace throng::cli
