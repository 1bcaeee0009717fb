#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "client/cli/commands.h"
#include "client/cli/connect.h"
#include "client/cli/json.h"
#include "client/cli/picture_file.h"
#include "client/cli/text.h"
#include "client/lib/agents_csv.h"
#include "client/lib/input_error.h"
#include "client/lib/key_order.h"

namespace throng::cli {
namespace {

// Prints rows of stats as they come, under one header. Later rows are unknown, so the columns have
// a fixed width.
class StatsTable {
 public:
  explicit StatsTable(v1::Model model) : model_(std::move(model)) {}

  void PrintRow(const v1::StatsRow& row) {
    const std::vector<std::string> keys = client::KeysInModelOrder(row.stats(), model_.stats());
    Row header = {"step"};
    Row cells = {std::to_string(row.step())};
    for (const std::string& key : keys) {
      header.push_back(key);
      cells.push_back(FormatNumber(row.stats().at(key)));
    }
    if (header != header_) {
      header_ = header;
      PrintLine(header_);
    }
    PrintLine(cells);
  }

 private:
  void PrintLine(const Row& cells) const {
    constexpr std::size_t kNumberWidth = 12;
    std::string line;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      line += fmt::format("{:>{}}  ", cells[i], std::max(kNumberWidth, header_[i].size()));
    }
    Print(line.substr(0, line.size() - 2) + '\n');
  }

  v1::Model model_;
  Row header_;
};

}  // namespace

void Stats(const Context& context, const StatsOptions& options) {
  const Remote remote = Connect(context);
  const auto found =
      remote.Call(&Stub::GetSimulation, Named<v1::GetSimulationRequest>(options.name));
  StatsTable table(remote.GetModel(found.simulation().model()));
  client::ResponseStream stream(remote, &Stub::StreamStats,
                                Named<v1::StreamStatsRequest>(options.name));
  try {
    while (const auto response = stream.Next()) {
      for (const v1::StatsRow& row : response->rows()) {
        if (context.json) {
          PrintJson(ToJson(row));
        } else {
          table.PrintRow(row);
        }
        if (!options.follow) return;
      }
    }
  } catch (const client::CallError&) {
    // Ctrl-C is how following is meant to end.
    if (!options.follow || !context.stop.stop_requested()) throw;
  }
}

void Image(const Context& context, const ImageOptions& options) {
  const std::string& path = *options.picture.path;
  const auto taken = PictureFile(path, options.picture).Save(Connect(context), options.name);
  if (!context.json) return;
  PrintJson({{"name", options.name},
             {"step", taken.step},
             {"file", path},
             {"width", taken.size.width},
             {"height", taken.size.height}});
}

void Agents(const Context& context, const AgentsOptions& options) {
  if (context.json && client::IsStandardOutput(options.path)) {
    throw client::InputError("--json and the CSV cannot share standard output");
  }
  client::AgentsCsvWriter writer(options.path, client::AgentsCsvWriter::Layout::kAgents);
  const auto snapshot = writer.Append(Connect(context), options.name);
  writer.Commit();
  if (!context.json) return;
  PrintJson({{"name", options.name},
             {"step", snapshot.step},
             {"file", options.path},
             {"agents", snapshot.agents}});
}

}  // namespace throng::cli
