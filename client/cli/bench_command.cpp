#include <fmt/format.h>

#include <string>
#include <vector>

#include "client/cli/commands.h"
#include "client/cli/connect.h"
#include "client/cli/json.h"
#include "client/cli/labels.h"
#include "client/cli/progress.h"
#include "client/cli/text.h"
#include "client/lib/input_error.h"

namespace throng::cli {
namespace {

using Passes = google::protobuf::RepeatedPtrField<v1::PassTime>;

constexpr Size kPicture = {.width = 1280, .height = 720};
constexpr std::uint64_t kWarmUpSteps = 2;

struct Case {
  std::string Label() const { return model + '/' + benchmark.name(); }

  std::string model;
  v1::Benchmark benchmark;
};

struct Result {
  double Agents() const {
    const auto& params = profile.simulation().params();
    return params.contains("agents") ? params.at("agents").number_value() : 0;
  }
  double AgentStepsPerSecond() const { return Agents() * 1000 / profile.wall_milliseconds(); }

  Case subject;
  v1::ProfileResponse profile;
  std::uint64_t peak_resident_bytes = 0;
};

std::vector<Case> SelectCases(const v1::ListModelsResponse& catalogue,
                              const std::vector<std::string>& selectors) {
  std::vector<Case> all;
  std::vector<std::string> labels;
  for (const v1::Model& model : catalogue.models()) {
    for (const v1::Benchmark& benchmark : model.benchmarks()) {
      labels.push_back(all.emplace_back(Case{model.name(), benchmark}).Label());
    }
  }
  if (selectors.empty()) return all;

  std::vector<Case> selected;
  for (const std::string& selector : selectors) {
    const std::size_t before = selected.size();
    for (const Case& candidate : all) {
      if (selector == candidate.model || selector == candidate.Label())
        selected.push_back(candidate);
    }
    if (selected.size() == before) {
      throw client::InputError(fmt::format("unknown benchmark '{}'; the benchmarks are {}",
                                           selector, fmt::join(labels, ", ")));
    }
  }
  return selected;
}

// Without a named server each case gets a fresh one, so that the peak memory is that case's own.
Result Measure(const Context& context, const Case& subject, const BenchOptions& options) {
  const Remote remote = ConnectOrStart(context);
  const client::Placement placement = TemporaryPlacement(remote);
  auto create = Named<v1::CreateSimulationRequest>(placement.name);
  create.set_lease_seconds(placement.lease_seconds);
  v1::Scene& scene = *create.mutable_scene();
  scene.set_model(subject.model);
  scene.set_preset(subject.benchmark.preset());
  *scene.mutable_params() = subject.benchmark.params();
  client::Assign(options.assignments, *scene.mutable_params());
  const client::ScopedSimulation simulation(remote, create);

  // Drivers compile a kernel when it first runs, which must not be timed.
  auto request = Named<v1::ProfileRequest>(simulation.name());
  request.mutable_view()->set_width(kPicture.width);
  request.mutable_view()->set_height(kPicture.height);
  request.set_steps(kWarmUpSteps);
  remote.Call(&Stub::Profile, request);
  remote.Call(&Stub::Reset, Named<v1::ResetRequest>(simulation.name()));

  request.set_steps(options.steps.value_or(subject.benchmark.steps()));
  const Progress progress(remote, simulation.name(), request.steps(), subject.Label());
  return {
      .subject = subject,
      .profile = remote.Call(&Stub::Profile, request),
      .peak_resident_bytes = remote.Call(&Stub::GetServerInfo, {}).info().peak_resident_bytes()};
}

double TotalMilliseconds(const Passes& passes) {
  double total = 0;
  for (const v1::PassTime& pass : passes) total += pass.milliseconds();
  return total;
}

Json PassesToJson(const Passes& passes) {
  Json list = Json::array();
  for (const v1::PassTime& pass : passes) {
    list.push_back({{"name", pass.name()}, {"ms", ToJson(pass.milliseconds())}});
  }
  return list;
}

Json ResultToJson(const Result& result) {
  const v1::ProfileResponse& profile = result.profile;
  return {{"model", result.subject.model},
          {"name", result.subject.benchmark.name()},
          {"agents", ToJson(result.Agents())},
          {"steps", profile.simulation().step()},
          {"hash", profile.simulation().hash()},
          {"wall_ms_per_step", ToJson(profile.wall_milliseconds())},
          {"gpu_ms_per_step", ToJson(TotalMilliseconds(profile.step_passes()))},
          {"agent_steps_per_second", ToJson(result.AgentStepsPerSecond())},
          {"step_passes", PassesToJson(profile.step_passes())},
          {"draw_ms", ToJson(TotalMilliseconds(profile.draw_passes()))},
          {"draw_passes", PassesToJson(profile.draw_passes())},
          {"memory_bytes", profile.simulation().memory_bytes()},
          {"peak_resident_bytes", result.peak_resident_bytes}};
}

std::string FormatResult(const Result& result) {
  const v1::ProfileResponse& profile = result.profile;
  std::vector<Row> rows;
  const auto add_time = [&](const std::string& label, double milliseconds) {
    rows.push_back({label, fmt::format("{:9.3f} ms", milliseconds)});
  };
  const auto add_passes = [&](const std::string& label, const Passes& passes) {
    add_time(label, TotalMilliseconds(passes));
    for (const v1::PassTime& pass : passes) add_time("  " + pass.name(), pass.milliseconds());
  };
  add_time("step, wall", profile.wall_milliseconds());
  add_passes("step, GPU", profile.step_passes());
  add_passes(fmt::format("draw {}x{}, GPU", kPicture.width, kPicture.height),
             profile.draw_passes());
  rows.push_back(
      {"agent-steps/s", fmt::format("{:9.3f} million", result.AgentStepsPerSecond() / 1e6)});
  rows.push_back(
      {"device memory", fmt::format("{:>12}", FormatBytes(profile.simulation().memory_bytes()))});
  rows.push_back(
      {"server peak memory", fmt::format("{:>12}", FormatBytes(result.peak_resident_bytes))});
  return fmt::format("\n{}: {} agents, {} steps\n{}", result.subject.Label(),
                     FormatNumber(result.Agents()), profile.simulation().step(),
                     FormatColumns(rows, "  "));
}

}  // namespace

void Bench(const Context& context, const BenchOptions& options) {
  v1::ServerInfo info;
  std::vector<Case> cases;
  {
    const Remote remote = ConnectOrStart(context);
    info = remote.Call(&Stub::GetServerInfo, {}).info();
    cases = SelectCases(remote.Call(&Stub::ListModels, {}), options.selectors);
  }

  if (context.json) {
    Json results = Json::array();
    for (const Case& each : cases) results.push_back(ResultToJson(Measure(context, each, options)));
    PrintJson(
        {{"version", info.version()}, {"device", ToJson(info.device())}, {"benchmarks", results}});
    return;
  }
  Print(
      FormatColumns({{"device", DeviceLabel(info.device())}, {"driver", info.device().driver()}}));
  for (const Case& each : cases) Print(FormatResult(Measure(context, each, options)));
}

}  // namespace throng::cli
