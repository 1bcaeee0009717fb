#include "client/cli/bench_trial.h"

#include <algorithm>
#include <cmath>
#include <future>
#include <optional>

#include "client/cli/progress.h"

namespace throng::cli {
namespace {

using Passes = google::protobuf::RepeatedPtrField<v1::PassTime>;

constexpr Size kPicture = {.width = 1280, .height = 720};
// Drivers compile a kernel when it first runs, so these also warm it up.
constexpr std::uint64_t kLeastCheckedSteps = 2;

// Reads a simulation's stats for as long as it exists, and drops them.
class StatsLoad {
 public:
  StatsLoad(const Remote& remote, const v1::StreamStatsRequest& request)
      : stream_(remote, &Stub::StreamStats, request) {
    stream_.Next();
    reading_ = std::async(std::launch::async, [this] {
      while (stream_.Next()) continue;
    });
  }
  ~StatsLoad() { stream_.Cancel(); }

 private:
  client::ResponseStream<v1::StreamStatsResponse> stream_;
  std::future<void> reading_;
};

// The expectations, and then whether a second run in other batches has the same bits after at least
// `least_steps`. It leaves the simulation at its start.
Json CheckExpectations(const Remote& remote, v1::Simulation simulation, std::uint64_t least_steps,
                       const google::protobuf::RepeatedPtrField<v1::Expectation>& expectations) {
  const std::string name = simulation.name();
  Json checks = Json::array();
  for (const v1::Expectation& expected : expectations) {
    simulation = StepAndMeasure(remote, name, expected.step() - simulation.step());
    const double value = simulation.stats().at(expected.stat());
    checks.push_back({{"stat", expected.stat()},
                      {"step", expected.step()},
                      {"value", ToJson(value)},
                      {"expected", ToJson(expected.about())},
                      {"within", ToJson(expected.within())},
                      {"passed", std::abs(value - expected.about()) <= expected.within()}});
  }
  while (simulation.step() < kLeastCheckedSteps) simulation = StepAndMeasure(remote, name, 1);
  if (simulation.step() < least_steps) {
    simulation = StepAndMeasure(remote, name, least_steps - simulation.step());
  }

  remote.Call(&Stub::Reset, Named<v1::ResetRequest>(name));
  const std::string again = StepAndMeasure(remote, name, simulation.step()).hash();
  checks.push_back({{"stat", "hash"},
                    {"step", simulation.step()},
                    {"value", again},
                    {"expected", simulation.hash()},
                    {"passed", again == simulation.hash()}});
  remote.Call(&Stub::Reset, Named<v1::ResetRequest>(name));
  return checks;
}

v1::ProfileResponse Time(const Remote& remote, const std::string& name, const Trial& trial,
                         const BenchOptions& options) {
  std::optional<StatsLoad> load;
  if (options.stats_every) {
    auto stats = Named<v1::StreamStatsRequest>(name);
    stats.set_every(*options.stats_every);
    load.emplace(remote, stats);
  }
  auto request = Named<v1::ProfileRequest>(name);
  request.mutable_view()->set_width(kPicture.width);
  request.mutable_view()->set_height(kPicture.height);
  request.set_steps(options.steps.value_or(trial.benchmark.steps()));
  const Progress progress(remote, name, request.steps(), trial.Label());
  return remote.Call(&Stub::Profile, request);
}

double Sum(const Passes& passes, double (v1::PassTime::*figure)() const) {
  double sum = 0;
  for (const v1::PassTime& pass : passes) sum += (pass.*figure)();
  return sum;
}

Json PassesToJson(const Passes& passes) {
  Json list = Json::array();
  for (const v1::PassTime& pass : passes) {
    list.push_back({{"name", pass.name()}, {"ms", ToJson(pass.milliseconds())}});
    if (pass.has_least_workgroups()) list.back()["least_workgroups"] = pass.least_workgroups();
  }
  return list;
}

Json Figures(const v1::ProfileResponse& profile, double agents) {
  const Passes& step = profile.step_passes();
  return {{"steps", profile.simulation().step()},
          {"hash", profile.simulation().hash()},
          {"wall_ms_per_step", ToJson(profile.wall_milliseconds())},
          {"gpu_ms_per_step", ToJson(Sum(step, &v1::PassTime::milliseconds))},
          {"agent_steps_per_second", ToJson(agents * 1000 / profile.wall_milliseconds())},
          {"dispatches_per_step", ToJson(Sum(step, &v1::PassTime::dispatches))},
          {"record_us_per_step",
           profile.record_microseconds() > 0 ? ToJson(profile.record_microseconds()) : Json()},
          {"least_bytes_per_step", profile.least_step_bytes()},
          {"step_passes", PassesToJson(step)},
          {"draw_ms", ToJson(Sum(profile.draw_passes(), &v1::PassTime::milliseconds))},
          {"draw_passes", PassesToJson(profile.draw_passes())},
          {"encoders", PassesToJson(profile.encoders())},
          {"memory_bytes", profile.simulation().memory_bytes()}};
}

}  // namespace

double Trial::CountAgents(const v1::Simulation& simulation) const {
  double count = 0;
  for (const std::string& kind : kinds) count += simulation.params().at(kind).number_value();
  return count;
}

v1::CreateSimulationRequest CreationOf(const Remote& remote, const Trial& trial,
                                       const client::Assignments& assignments) {
  const client::Placement placement = TemporaryPlacement(remote);
  auto request = Named<v1::CreateSimulationRequest>(placement.name);
  placement.lease.AskIn(request);
  v1::Scene& scene = *request.mutable_scene();
  scene.set_model(trial.model);
  scene.set_preset(trial.benchmark.preset());
  *scene.mutable_params() = trial.benchmark.params();
  client::Assign(assignments, *scene.mutable_params());
  return request;
}

v1::Simulation StepAndMeasure(const Remote& remote, const std::string& name, std::uint64_t steps) {
  auto request = Named<v1::StepRequest>(name);
  request.set_steps(steps);
  request.set_include_stats(true);
  request.set_include_hash(true);
  return remote.Call(&Stub::Step, request).simulation();
}

Json RunTrial(const Remote& remote, const Trial& trial, const BenchOptions& options) {
  const client::ScopedSimulation simulation(remote, CreationOf(remote, trial, options.assignments));
  const double agents = trial.CountAgents(simulation.initial());

  auto expectations = trial.benchmark.expect();
  // They hold for the benchmark's own values alone.
  if (!options.assignments.empty()) expectations.Clear();
  // A race needs a GPU's many threads, and some steps, to show. There the steps are cheap, too.
  const bool software = remote.Call(&Stub::GetServerInfo, {}).info().device().software();
  const Json checks = CheckExpectations(remote, simulation.initial(),
                                        software ? 0 : trial.benchmark.steps(), expectations);
  const bool passed =
      std::ranges::all_of(checks, [](const Json& check) { return check.at("passed").get<bool>(); });

  Json entry = {{"agents", ToJson(agents)}, {"passed", passed}, {"checks", checks}};
  if (passed && !options.check_only && trial.benchmark.steps() > 0) {
    entry.update(Figures(Time(remote, simulation.name(), trial, options), agents));
    entry["peak_resident_bytes"] =
        remote.Call(&Stub::GetServerInfo, {}).info().peak_resident_bytes();
  }
  return entry;
}

}  // namespace throng::cli
