#include "client/cli/bench_ensemble.h"

#include <fmt/format.h>

#include <chrono>
#include <map>
#include <set>
#include <string>

#include "client/lib/files/input_error.h"

namespace throng::cli {
namespace {

// They fit in one message.
constexpr std::uint64_t kMostEnsembleRuns = 100'000;
// For a benchmark that is never timed. It is enough for two sorts.
constexpr std::uint64_t kUsualEnsembleSteps = 34;

struct EnsembleFindings {
  // By seed.
  std::map<std::uint64_t, std::string> hashes;
  // Of the widest step that the server told of.
  v1::EnsembleProgress widest;
  double seconds = 0;
};

EnsembleFindings DoEnsemble(const Remote& remote, const v1::Scene& scene, std::uint64_t runs,
                            std::uint64_t steps, bool all_at_once) {
  v1::RunEnsembleRequest request;
  *request.mutable_ensemble()->mutable_scene() = scene;
  request.mutable_ensemble()->set_steps(steps);
  if (all_at_once) request.mutable_ensemble()->set_batch_size(runs);
  for (std::uint64_t seed = 0; seed < runs; ++seed) request.add_runs()->set_seed(seed);

  const auto start = std::chrono::steady_clock::now();
  client::CallContext context(remote.stop());
  const auto stream = remote.connection().stub().RunEnsemble(&context);
  stream->WriteLast(request, {});
  EnsembleFindings findings;
  for (v1::RunEnsembleResponse response; stream->Read(&response);) {
    for (const v1::RunReport& report : response.reports()) {
      findings.hashes[report.run()] = report.hash() + report.failure();
    }
    if (response.progress().batch_size() > findings.widest.batch_size()) {
      findings.widest = response.progress();
    }
  }
  remote.connection().Check(stream->Finish());
  findings.seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return findings;
}

}  // namespace

Json RunEnsembleTrial(const Remote& remote, const Trial& trial, const BenchOptions& options) {
  const std::uint64_t runs = options.ensemble.value();
  if (runs > kMostEnsembleRuns) {
    throw client::InputError(
        fmt::format("--ensemble takes up to {} runs, not {}", kMostEnsembleRuns, runs));
  }
  const std::uint64_t own_steps = trial.benchmark.steps();
  const std::uint64_t steps =
      options.steps.value_or(own_steps > 0 ? own_steps : kUsualEnsembleSteps);
  const v1::CreateSimulationRequest creation = CreationOf(remote, trial, options.assignments);
  const client::ScopedSimulation alone(remote, creation);

  // Drivers compile a kernel when it first runs.
  if (!options.check_only) DoEnsemble(remote, creation.scene(), 2, 1, /*all_at_once=*/true);
  const EnsembleFindings found =
      DoEnsemble(remote, creation.scene(), runs, steps, options.check_only);

  Json checks = Json::array();
  bool passed = true;
  for (const std::uint64_t seed : std::set{std::uint64_t{0}, runs - 1}) {
    auto reset = Named<v1::ResetRequest>(alone.name());
    reset.set_seed(seed);
    remote.Call(&Stub::Reset, reset);
    const std::string expected = StepAndMeasure(remote, alone.name(), steps).hash();
    const std::string& hash = found.hashes.at(seed);
    checks.push_back({{"stat", "hash"},
                      {"step", steps},
                      {"seed", seed},
                      {"value", hash},
                      {"expected", expected},
                      {"passed", hash == expected}});
    passed = passed && hash == expected;
  }
  Json figures = {{"runs", runs},
                  {"steps", steps},
                  {"batch_size", found.widest.batch_size()},
                  {"dispatches_per_step", found.widest.dispatches()}};
  if (passed && !options.check_only) {
    figures["run_steps_per_second"] = ToJson(static_cast<double>(runs * steps) / found.seconds);
  }
  return {{"agents", ToJson(trial.CountAgents(alone.initial()))},
          {"passed", passed},
          {"checks", checks},
          {"ensemble", figures}};
}

}  // namespace throng::cli
