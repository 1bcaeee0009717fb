#include "client/lib/calls/stats_writer.h"

#include <cmath>
#include <limits>
#include <string_view>

#include "client/lib/calls/key_order.h"

namespace throng::client {
namespace {

// One NaN stands for all, whose signs and payloads differ between devices.
constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();

template <typename Number>
std::string_view BytesOf(const Number& number) {
  return {reinterpret_cast<const char*>(&number), sizeof(Number)};
}

}  // namespace

void StatsWriter::Append(std::uint64_t step,
                         const google::protobuf::Map<std::string, double>& stats) {
  if (columns_.empty()) {
    keys_ = KeysInModelOrder(stats, model_.stats());
    columns_.push_back({"step", TableColumn::Type::kUint64});
    for (const std::string& key : keys_) {
      // An archive cannot hold two columns of one name.
      columns_.push_back({key == "step" ? "stat.step" : key, TableColumn::Type::kDouble});
    }
  }
  TableRows row = {BytesOf(step)};
  for (const std::string& key : keys_) {
    const auto found = stats.find(key);
    const bool missing = found == stats.end() || std::isnan(found->second);
    row.push_back(missing ? BytesOf(kNoValue) : BytesOf(found->second));
  }
  table_.Append(columns_, row);
  table_.MarkWhole();
}

}  // namespace throng::client
