#include "server/manifest/stock_stats.h"

#include "server/base/name_lookup.h"
#include "server/manifest/kinds.h"
#include "server/manifest/state_schema.h"

namespace throng::model {
namespace {

// That of any kind but "agents" begins with what one of them is called.
std::string StockName(const v1::AgentKind& kind, const std::string& stem) {
  return kind.name() == kAgents ? stem : kind.singular() + "_" + stem;
}

}  // namespace

std::vector<StockStat> StatsOfFields(const v1::AgentKind& kind, std::uint32_t dimensions) {
  std::vector<StockStat> stats;
  const auto add = [&](const std::string& stem, const std::string& help, const std::string& value,
                       v1::Stat::Reduce reduce = v1::Stat::REDUCE_MEAN) {
    const std::string name = StockName(kind, stem);
    if (!FindNamed(stats, name)) stats.push_back({name, help, value, kind.name(), reduce});
  };
  const std::string aligned = "Length of the mean direction: 1 when all move one way.";
  if (HasField(kind, "velocity", PointType(dimensions))) {
    add("polarisation", aligned, "unit(agent.velocity)", v1::Stat::REDUCE_LENGTH_OF_MEAN);
    add("mean_speed", "Mean length of the velocity.", "length(agent.velocity)");
  } else if (dimensions == 2 && HasField(kind, "heading", v1::DATA_TYPE_FLOAT)) {
    add("polarisation", aligned, "direction(agent.heading)", v1::Stat::REDUCE_LENGTH_OF_MEAN);
  }
  const auto add_means = [&](const v1::Field& field) {
    const int components = ComponentCount(field.type());
    for (int i = 0; i < components; ++i) {
      const std::string column = i < field.columns_size() ? field.columns(i) : field.name();
      add("mean_" + column, fmt::format("Mean of the column {}.", column),
          fmt::format("float(agent.{}{})", field.name(),
                      components > 1 ? fmt::format(".{}", "xyzw"[i]) : ""));
    }
  };
  for (const v1::Field& field : kind.fields()) {
    const bool plain = field.name() != "heading" && field.name() != "species";
    const bool single = ComponentCount(field.type()) == 1 && field.length() == 0;
    if (plain && single && !field.role()) add_means(field);
  }
  const v1::Field* position = FindNamed(kind.fields(), "position");
  if (position && stats.empty()) add_means(*position);
  return stats;
}

std::vector<StockStat> StatsOfBirths(const v1::AgentKind& kind) {
  if (kind.capacity().empty()) return {};
  const AgentSet set{.name = kind.name()};
  const std::string who = TypeNameOf(kind.name());
  const auto counter = [&](const std::string& stem, const std::string& help) {
    return StockStat{StockName(kind, stem), help, "float(" + set.Own(stem + "_") + ")", "once"};
  };
  return {{kind.name() == kAgents ? "population" : StockName(kind, "count"),
           who + " that are alive.", "1.0", kind.name(), v1::Stat::REDUCE_SUM},
          counter("births", who + " born in the latest step."),
          counter("deaths", who + " that died in the latest step."),
          counter("refused_births",
                  "Births since the last reset for which the capacity had no room. While it is 0, "
                  "the capacity has not mattered.")};
}

}  // namespace throng::model
