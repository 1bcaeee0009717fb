#include "client/cli/histogram_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "client/cli/text_output.h"
#include "client/lib/calls/key_order.h"

namespace throng::cli {
namespace {

constexpr double kLongestHistogramBar = 40;

// Null unless the key is one of a histogram's.
const v1::Stat* HistogramOf(const std::string& key, const v1::Model& model) {
  const auto stat = std::ranges::find(model.stats(), key.substr(0, key.find('.')), &v1::Stat::name);
  return stat != model.stats().end() && stat->range_size() == 2 ? &*stat : nullptr;
}

// `stem` is what its keys begin with, such as "energy" or, for a species, "energy.0".
std::string FormatHistogram(const v1::Stat& stat, const std::string& stem,
                            const StatValues& stats) {
  const auto edge = [&](std::uint32_t index) {
    const double share = static_cast<double>(index) / stat.bins();
    return FormatNumber(std::lerp(stat.range(0), stat.range(1), share));
  };
  std::vector<std::pair<std::string, double>> bins = {
      {"below " + edge(0), stats.at(stem + ".below")}};
  for (std::uint32_t bin = 0; bin < stat.bins(); ++bin) {
    bins.emplace_back(edge(bin) + " to " + edge(bin + 1),
                      stats.at(fmt::format("{}.{}", stem, bin)));
  }
  bins.emplace_back("above " + edge(stat.bins()), stats.at(stem + ".above"));

  double most = 0;
  for (const auto& [label, count] : bins) most = std::max(most, count);
  std::vector<Row> rows;
  for (const auto& [label, count] : bins) {
    const double length = count > 0 ? std::ceil(count / most * kLongestHistogramBar) : 0;
    rows.push_back(
        {label, FormatNumber(count), std::string(static_cast<std::size_t>(length), '#')});
  }
  return fmt::format("\nHistogram of {}\n{}", stem, FormatColumns(rows, "  "));
}

}  // namespace

StatValues WithoutHistograms(const StatValues& stats, const v1::Model& model) {
  StatValues rest;
  for (const auto& [key, value] : stats) {
    if (HistogramOf(key, model) == nullptr) rest[key] = value;
  }
  return rest;
}

std::string FormatHistograms(const StatValues& stats, const v1::Model& model) {
  std::string text;
  for (const std::string& key : client::KeysInModelOrder(stats, model.stats())) {
    const v1::Stat* const stat = HistogramOf(key, model);
    if (stat == nullptr || !key.ends_with(".below")) continue;
    text += FormatHistogram(*stat, key.substr(0, key.rfind('.')), stats);
  }
  return text;
}

}  // namespace throng::cli
