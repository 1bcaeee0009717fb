#include "client/viewer/logic/stat_history.h"

#include <algorithm>
#include <cmath>

namespace throng::viewer {

void StatHistory::Add(const v1::StatsRow& row) {
  if (!steps_.empty() && row.step() < steps_.back()) *this = {};
  if (steps_.empty() || row.step() > steps_.back()) steps_.push_back(row.step());
  for (const auto& entry : row.stats()) columns_.try_emplace(entry.first);
  for (auto& [key, column] : columns_) {
    column.resize(steps_.size(), NAN);
    if (row.stats().contains(key)) column.back() = row.stats().at(key);
  }
  if (steps_.size() <= kCapacity) return;
  steps_.pop_front();
  for (auto& [key, column] : columns_) column.pop_front();
}

double StatHistory::At(const std::string& key, size_t row) const {
  const auto column = columns_.find(key);
  return column == columns_.end() ? NAN : column->second[row];
}

Axis Axis::Covering(double least, double most) {
  if (!(least <= most) || (least == 0 && most == 0)) return {};
  // Any finer, and the labels would look alike and the line would show rounding noise.
  const double size = std::max(std::abs(least), std::abs(most));
  const double span = std::max(most - least, size / 200);
  const double decade = std::pow(10, std::floor(std::log10(span / 2)));
  const double tick = decade * (span / decade > 10 ? 5 : span / decade > 4 ? 2 : 1);
  const double low = std::floor(least / tick) * tick;
  return {low, std::max(std::ceil(most / tick) * tick, low + tick)};
}

}  // namespace throng::viewer
