#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "client/cli/bench_comparison.h"
#include "client/cli/bench_ensemble.h"
#include "client/cli/bench_report.h"
#include "client/cli/bench_trial.h"
#include "client/cli/commands.h"
#include "client/cli/labels.h"
#include "client/cli/text_output.h"
#include "client/lib/calls/model_parts.h"
#include "client/lib/files/format_check.h"
#include "client/lib/files/input_error.h"
#include "client/lib/files/output_file.h"
#include "client/lib/files/paths.h"

namespace throng::cli {
namespace {

std::vector<Trial> SelectTrials(const v1::ListModelsResponse& catalogue, bool software,
                                const std::vector<std::string>& selectors) {
  std::vector<Trial> selected;
  // An empty selector stands for every model.
  for (const std::string& selector : selectors.empty() ? Row{""} : selectors) {
    const std::size_t before = selected.size();
    std::vector<std::string> labels;
    for (const v1::Model& model : catalogue.models()) {
      for (const v1::Benchmark& benchmark : model.benchmarks()) {
        const Trial trial{model.name(), benchmark, client::KindNames(model)};
        const bool covered = selector.empty() || selector == model.name();
        if (selector == labels.emplace_back(trial.Label()) ||
            (covered && !(software && benchmark.needs_gpu()))) {
          selected.push_back(trial);
        }
      }
    }
    if (selected.size() == before) {
      throw client::InputError(fmt::format("unknown benchmark '{}'; the benchmarks are {}",
                                           selector, fmt::join(labels, ", ")));
    }
  }
  return selected;
}

// Without a named server each trial gets a fresh one, so that the peak memory is its own.
Json EntryFor(const Context& context, const Trial& trial, const BenchOptions& options,
              double bandwidth) {
  Json entry = {{"model", trial.model}, {"name", trial.benchmark.name()}};
  try {
    const auto run = options.ensemble ? RunEnsembleTrial : RunTrial;
    entry.update(run(ConnectOrStart(context), trial, options));
  } catch (const client::CallError& error) {
    // A small device should still report on all that it can hold, and a faulty one on the rest.
    const bool named = std::ranges::count(options.selectors, trial.Label()) > 0;
    if (named || context.stop.stop_requested() || error.code() == grpc::INVALID_ARGUMENT) throw;
    if (error.code() == grpc::RESOURCE_EXHAUSTED) {
      entry["skipped"] = error.what();
    } else {
      entry.update({{"passed", false}, {"error", error.what()}});
    }
  }
  if (IsTimed(entry)) {
    const double seconds = entry.at("gpu_ms_per_step").get<double>() / 1000;
    entry["bandwidth_share"] =
        ToJson(entry.at("least_bytes_per_step").get<double>() / seconds / bandwidth);
  }
  return entry;
}

// 0 if the server has no memory to spare for it.
double Bandwidth(const Remote& remote) {
  try {
    return remote.Call(&Stub::MeasureBandwidth, {}).bytes_per_second();
  } catch (const client::CallError& error) {
    if (error.code() != grpc::StatusCode::RESOURCE_EXHAUSTED) throw;
    Warn(error.what());
    return 0;
  }
}

void SaveReport(const Json& report, const std::string& path) {
  client::OutputFile out(path);
  out.Write(report.dump() + '\n');
  out.Commit();
}

void Compare(const Context& context, const std::vector<std::string>& paths) {
  const Json comparison = CompareReports(paths.at(0), paths.at(1));
  context.json ? PrintJson(comparison) : Print(FormatComparison(comparison));
}

}  // namespace

void Bench(const Context& context, const BenchOptions& options) {
  if (!options.compare.empty()) return Compare(context, options.compare);
  // A path that cannot be written is refused before the work.
  client::RefuseOtherFormats(options.out.value_or(""), "the report", {".json"});
  const bool keeps_partial = options.out && !client::OutputFile(*options.out).draft().empty();
  const std::string partial = client::PartialPath(options.out.value_or("")).string();
  const auto show = [&](const std::string& text) {
    if (!context.json) Print(text);
  };

  v1::ServerInfo info;
  std::vector<Trial> trials;
  double bandwidth = 0;
  {
    const Remote remote = ConnectOrStart(context);
    info = remote.Call(&Stub::GetServerInfo, {}).info();
    trials = SelectTrials(remote.Call(&Stub::ListModels, {}), info.device().software(),
                          options.selectors);
    if (!options.check_only && !options.ensemble) bandwidth = Bandwidth(remote);
  }
  show(FormatColumns({{"device", DeviceLabel(info.device())}, {"driver", info.device().driver()}}));

  Json report = {{"version", info.version()},
                 {"device", ToJson(info.device())},
                 {"copy_bytes_per_second", bandwidth > 0 ? ToJson(bandwidth) : Json()},
                 {"benchmarks", Json::array()}};
  std::vector<std::string> failed;
  for (const Trial& trial : trials) {
    const Json entry = EntryFor(context, trial, options, bandwidth);
    show(FormatEntry(entry));
    if (!entry.value("passed", true)) failed.push_back(trial.Label());
    report["benchmarks"].push_back(entry);
    if (keeps_partial) SaveReport(report, partial);
  }
  if (options.out) SaveReport(report, *options.out);
  if (keeps_partial) std::filesystem::remove(partial);
  context.json ? PrintJson(report) : Print(FormatSummary(report));
  if (!failed.empty()) {
    throw std::runtime_error(fmt::format("these failed: {}", fmt::join(failed, ", ")));
  }
}

}  // namespace throng::cli
