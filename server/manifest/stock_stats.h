#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "throng/v1/model.pb.h"

// The stats that the engine can supply, so that a model needs no function for them.
namespace throng::model {

struct StockStat {
  std::string name;
  std::string help;
  // GLSL for the share of `agent`, or for a stat over "once" the whole.
  std::string value;
  std::string over;
  v1::Stat::Reduce reduce = v1::Stat::REDUCE_MEAN;
};

// Those that suit its fields, such as "polarisation" and "mean_energy".
std::vector<StockStat> StatsOfFields(const v1::AgentKind& kind, std::uint32_t dimensions);
// None unless it has a capacity.
std::vector<StockStat> StatsOfBirths(const v1::AgentKind& kind);

}  // namespace throng::model
