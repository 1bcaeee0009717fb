#include "client/lib/stats_csv.h"

#include <fmt/format.h>

#include <cmath>
#include <iterator>
#include <utility>

#include "client/lib/key_order.h"

namespace throng::client {

void StatsCsvWriter::Append(std::uint64_t step,
                            const google::protobuf::Map<std::string, double>& stats) {
  if (!std::exchange(has_header_, true)) {
    keys_ = KeysInModelOrder(stats, model_.stats());
    file_.Write(fmt::format("step{}{}\n", keys_.empty() ? "" : ",", fmt::join(keys_, ",")));
  }
  std::string line = std::to_string(step);
  for (const std::string& key : keys_) {
    const auto found = stats.find(key);
    if (found == stats.end() || std::isnan(found->second)) {
      line += ",nan";
    } else {
      fmt::format_to(std::back_inserter(line), ",{}", found->second);
    }
  }
  file_.Write(line + '\n');
  file_.MarkWhole();
}

}  // namespace throng::client
