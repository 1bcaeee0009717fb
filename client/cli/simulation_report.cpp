#include "client/cli/simulation_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <vector>

#include "client/cli/histogram_text.h"
#include "client/cli/json_output.h"
#include "client/cli/labels.h"
#include "client/cli/text_output.h"
#include "client/lib/calls/key_order.h"

namespace throng::cli {
namespace {

std::string DescribeState(const v1::Simulation& simulation) {
  std::string state = StateLabel(simulation);
  if (simulation.state() == v1::Simulation::STATE_PLAYING) {
    state += simulation.rate() == 0
                 ? " flat out"
                 : fmt::format(" at {} steps/s", FormatNumber(simulation.rate()));
  }
  state += KeptLabel(simulation);
  if (!simulation.failure().empty()) state += ": " + simulation.failure();
  return state;
}

void NotifyOfPendingValues(const v1::Simulation& simulation) {
  if (simulation.awaiting_reset().empty()) return;
  Notify(fmt::format("{} will change at the next reset: throng reset {}",
                     fmt::join(simulation.awaiting_reset(), ", "), simulation.name()));
}

template <typename Map, typename Declarations, typename Formatter>
std::string FormatValues(const char* title, const Map& values, const Declarations& declarations,
                         Formatter format) {
  if (values.empty()) return "";
  std::vector<Row> rows;
  for (const std::string& key : client::KeysInModelOrder(values, declarations)) {
    rows.push_back({key, format(values.at(key))});
  }
  return fmt::format("\n{}\n{}", title, FormatColumns(rows, "  "));
}

}  // namespace

void ReportStatus(const Context& context, const v1::Simulation& simulation) {
  if (context.json) return PrintJson(ToJson(simulation));
  Print(fmt::format("{}: {}, step {}, {}\n", simulation.name(), simulation.model(),
                    simulation.step(), DescribeState(simulation)));
  NotifyOfPendingValues(simulation);
}

void ReportMeasured(const Context& context, const v1::Simulation& simulation,
                    const v1::Model& model, Detail detail, const Until& until) {
  if (context.json) {
    Json report = ToJson(simulation);
    if (!until.condition.empty()) {
      report["until"] = until.condition;
      report["until_met"] = until.met;
    }
    return PrintJson(report);
  }
  std::vector<Row> facts = {{"model", simulation.model()},
                            {"preset", simulation.preset()},
                            {"seed", std::to_string(simulation.seed())},
                            {"step", std::to_string(simulation.step())},
                            {"hash", simulation.hash()},
                            {"device", simulation.device()}};
  if (!until.condition.empty()) {
    facts.push_back({"until", until.condition + (until.met ? ", met" : ", not met")});
  }
  if (simulation.has_replay()) facts.push_back({"replay", ReplayLabel(simulation.replay())});
  std::string parameters;
  if (detail == Detail::kResultsAndParameters) {
    facts.push_back({"memory", FormatBytes(simulation.memory_bytes())});
    facts.push_back({"state", DescribeState(simulation)});
    parameters = FormatValues("Parameters", simulation.params(), model.parameters(), ValueLabel);
  }
  Print(FormatColumns(facts) + parameters +
        FormatValues("Stats", WithoutHistograms(simulation.stats(), model), model.stats(),
                     FormatNumber) +
        FormatHistograms(simulation.stats(), model));
  NotifyOfPendingValues(simulation);
}

}  // namespace throng::cli
