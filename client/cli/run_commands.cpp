#include <fmt/format.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>

#include "client/cli/commands.h"
#include "client/cli/connect.h"
#include "client/cli/labels.h"
#include "client/cli/png_facts.h"
#include "client/cli/recorded_run.h"
#include "client/cli/run_outputs.h"
#include "client/cli/simulation_report.h"
#include "client/cli/text_output.h"
#include "client/lib/files/input_error.h"

namespace throng::cli {
namespace {

using client::InputError;

// Given the simulation at its start, says how many steps to do.
using StepChooser = std::function<std::uint64_t(const v1::Simulation&)>;

// Runs a source, writes its outputs and reports the result. Returns one line if the run has left
// the course that its source recorded.
std::optional<std::string> Perform(const Context& context, client::Source source,
                                   const std::string& until, OutputOptions options,
                                   const StepChooser& choose_steps) {
  options.view.source_png = ReadPngFacts(source.location);
  source.shutter = options.view.picture.shutter;
  RunOutputs outputs(options);
  if (context.json && outputs.uses_standard_output()) {
    throw InputError("--json and a file cannot share standard output");
  }

  const Remote remote = ConnectOrStart(context);
  client::OpenedSource opened(remote, source, TemporaryPlacement(remote, options.lease_seconds),
                              Warn);
  const std::uint64_t steps = choose_steps(opened.start());
  if (options.skip > steps) {
    throw InputError(
        fmt::format("--skip {} is beyond the end of the run, whose {} steps include those skipped",
                    *options.skip, steps));
  }
  const v1::Model model = remote.GetModelOf(opened.name());
  outputs.OpenStateFiles(model);
  RecordedRun run(remote, opened, model, until, options, outputs);
  v1::Simulation last = run.Perform(steps);

  // The name is random, and equal runs should print equal results.
  last.clear_name();
  if (!outputs.uses_standard_output()) {
    ReportMeasured(context, last, model, Detail::kResults, {until, run.until_met()});
  }
  if (!last.replay().has_diverged_step()) return std::nullopt;
  if (last.replay().results_corrected()) {
    return fmt::format(
        "{} {}; Throng's results were corrected since it was recorded, and this replay gives the "
        "corrected ones",
        source.location, DivergenceLabel(last.replay()));
  }
  const v1::Device device = remote.Call(&Stub::GetServerInfo, {}).info().device();
  return fmt::format(
      "{} {}; it was recorded on {}, and replayed on {} ({})", source.location,
      DivergenceLabel(last.replay()),
      last.replay().recorded_on().empty() ? "an unknown device" : last.replay().recorded_on(),
      device.name(), device.driver());
}

}  // namespace

void Run(const Context& context, const RunOptions& options) {
  const client::Source& source = options.source;
  const auto divergence =
      Perform(context, source, options.until, options.outputs, [&](const v1::Simulation& start) {
        if (options.steps) return *options.steps;
        if (start.has_steps_left()) return start.steps_left();
        if (!options.until.empty()) return kEndless;
        throw InputError(
            fmt::format("--steps is required, because {} does not give them", source.location));
      });
  // Whoever changes a recorded run means it to go another way.
  if (divergence && !source.IsChanged()) Warn(*divergence);
}

void Replay(const Context& context, const ReplayOptions& options) {
  const auto divergence = Perform(
      context, {.location = options.path, .reading = options.reading}, /*until=*/"",
      options.outputs, [&](const v1::Simulation& start) {
        if (!start.has_steps_left()) {
          throw InputError(fmt::format(
              "{} has no run to replay; make one with `throng record`, or use `throng run --steps`",
              options.path));
        }
        if (!start.has_replay()) Warn(options.path + " has no hashes to compare the replay with");
        return start.steps_left();
      });
  if (divergence) throw std::runtime_error(*divergence);
}

}  // namespace throng::cli
