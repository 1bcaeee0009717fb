#include <string>
#include <vector>

#include "client/cli/commands.h"
#include "client/cli/connect.h"
#include "client/cli/json_output.h"
#include "client/cli/labels.h"
#include "client/cli/progress.h"
#include "client/cli/simulation_report.h"
#include "client/cli/text_output.h"
#include "client/lib/files/input_error.h"

namespace throng::cli {
namespace {

using client::InputError;

// Makes a call that changes a simulation, and reports where that left it.
template <typename Method, typename Request>
void Change(const Context& context, Method method, const Request& request) {
  ReportStatus(context, Connect(context).Call(method, request).simulation());
}

}  // namespace

void List(const Context& context) {
  const v1::ListSimulationsResponse response = Connect(context).Call(&Stub::ListSimulations, {});
  if (context.json) {
    Json list = Json::array();
    for (const v1::Simulation& each : response.simulations()) list.push_back(ToJson(each));
    return PrintJson(list);
  }
  std::vector<Row> rows = {{"NAME", "MODEL", "PRESET", "STEP", "STATE", "MEMORY"}};
  for (const v1::Simulation& each : response.simulations()) {
    rows.push_back({each.name(), each.model(), each.preset(), std::to_string(each.step()),
                    StateLabel(each) + KeptLabel(each), FormatBytes(each.memory_bytes())});
  }
  Print(FormatColumns(rows));
}

void Create(const Context& context, const CreateOptions& options) {
  if (options.name.empty()) throw InputError("--name is empty");
  const Remote remote = Connect(context);
  client::OpenedSource opened(remote, options.source, {.name = options.name}, Warn);
  opened.Keep();
  ReportStatus(context, opened.start());
}

void Get(const Context& context, const NameOptions& options) {
  auto request = Named<v1::GetSimulationRequest>(options.name);
  request.set_include_stats(true);
  request.set_include_hash(true);
  const Remote remote = Connect(context);
  const v1::Simulation simulation = remote.Call(&Stub::GetSimulation, request).simulation();
  ReportMeasured(context, simulation, remote.GetModelOf(options.name),
                 Detail::kResultsAndParameters);
}

void Set(const Context& context, const SetOptions& options) {
  if (options.assignments.empty() && options.preset.empty()) {
    throw InputError("nothing to set; give KEY=VALUE or --preset");
  }
  auto request = Named<v1::SetParametersRequest>(options.name);
  v1::ParameterChange& change = *request.mutable_change();
  change.set_preset(options.preset);
  change.set_reset(options.reset);
  client::Assign(options.assignments, *change.mutable_params());
  Change(context, &Stub::SetParameters, request);
}

void Mutate(const Context& context, const SeedOptions& options) {
  auto request = Named<v1::MutateRequest>(options.name);
  if (options.seed) request.set_seed(*options.seed);
  Change(context, &Stub::Mutate, request);
}

void Tool(const Context& context, const ToolOptions& options) {
  if (options.tool.empty() && !options.release) throw InputError("give TOOL X Y, or --release");
  auto request = Named<v1::UseToolRequest>(options.name);
  v1::Pointer& pointer = *request.mutable_pointer();
  pointer.set_tool(options.tool);
  pointer.set_x(options.x);
  pointer.set_y(options.y);
  pointer.set_steps(options.steps);
  Change(context, &Stub::UseTool, request);
}

void Step(const Context& context, const StepOptions& options) {
  if (!options.steps && options.until.empty()) throw InputError("STEPS or --until is required");
  auto request = Named<v1::StepRequest>(options.name);
  request.set_steps(options.steps.value_or(kEndless));
  request.set_until(options.until);
  request.set_include_stats(true);
  request.set_include_hash(true);
  const Remote remote = Connect(context);
  const v1::StepResponse response = [&] {
    const Progress progress(remote, options.name, request.steps(), options.name);
    return remote.Call(&Stub::Step, request);
  }();
  ReportMeasured(context, response.simulation(), remote.GetModelOf(options.name), Detail::kResults,
                 {options.until, response.until_met()});
}

void Play(const Context& context, const PlayOptions& options) {
  auto request = Named<v1::PlayRequest>(options.name);
  if (options.rate) request.set_rate(*options.rate);
  Change(context, &Stub::Play, request);
}

void Pause(const Context& context, const NameOptions& options) {
  Change(context, &Stub::Pause, Named<v1::PauseRequest>(options.name));
}

void Reset(const Context& context, const SeedOptions& options) {
  auto request = Named<v1::ResetRequest>(options.name);
  if (options.seed) request.set_seed(*options.seed);
  Change(context, &Stub::Reset, request);
}

void Delete(const Context& context, const NameOptions& options) {
  Connect(context).Call(&Stub::DeleteSimulation, Named<v1::DeleteSimulationRequest>(options.name));
  if (context.json) PrintJson({{"name", options.name}, {"deleted", true}});
}

}  // namespace throng::cli
