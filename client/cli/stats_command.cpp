#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "client/cli/commands.h"
#include "client/cli/connect.h"
#include "client/cli/histogram_text.h"
#include "client/cli/json_output.h"
#include "client/cli/text_output.h"
#include "client/lib/calls/key_order.h"

namespace throng::cli {
namespace {

// Prints rows of stats as they come, under one header. Later rows are unknown, so the columns have
// a fixed width.
class StatsTable {
 public:
  explicit StatsTable(v1::Model model) : model_(std::move(model)) {}

  void PrintRow(std::uint64_t step, const StatValues& stats) {
    const std::vector<std::string> keys = client::KeysInModelOrder(stats, model_.stats());
    Row header = {"step"};
    Row cells = {std::to_string(step)};
    for (const std::string& key : keys) {
      header.push_back(key);
      cells.push_back(FormatNumber(stats.at(key)));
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
  const v1::Model model = remote.GetModelOf(options.name);
  StatsTable table(model);
  client::ResponseStream stream(remote, &Stub::StreamStats,
                                Named<v1::StreamStatsRequest>(options.name));
  try {
    while (const auto response = stream.Next()) {
      for (const v1::StatsRow& row : response->rows()) {
        if (context.json) {
          PrintJson(ToJson(row));
        } else if (options.follow) {
          table.PrintRow(row.step(), row.stats());
        } else {
          table.PrintRow(row.step(), WithoutHistograms(row.stats(), model));
          Print(FormatHistograms(row.stats(), model));
        }
        if (!options.follow) return;
      }
    }
  } catch (const client::CallError&) {
    // Ctrl-C is how following is meant to end.
    if (!options.follow || !context.stop.stop_requested()) throw;
  }
}

}  // namespace throng::cli
