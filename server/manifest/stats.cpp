#include "server/manifest/stats.h"

#include <algorithm>
#include <iterator>

#include "server/base/name_lookup.h"
#include "server/manifest/glsl_text.h"
#include "server/manifest/kinds.h"
#include "server/manifest/parameters.h"
#include "server/manifest/requirements.h"
#include "server/manifest/state_schema.h"

namespace throng::model {
namespace {

struct StockStat {
  std::string name;
  std::string help;
  // GLSL for the share of `agent`, or for a stat over "once" the whole.
  std::string value;
  std::string over;
  v1::Stat::Reduce reduce = v1::Stat::REDUCE_MEAN;
};

// That of any kind but "agents" begins with what one of them is called.
std::string StockName(const v1::AgentKind& kind, const std::string& stem) {
  return kind.name() == kAgents ? stem : kind.singular() + "_" + stem;
}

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

// Those of which the model has no function.
std::vector<StockStat> SuppliedStats(const v1::Model& model, const Files& files) {
  std::vector<StockStat> stats;
  for (const v1::AgentKind& kind : model.kinds()) {
    std::ranges::move(StatsOfFields(kind, model.dimensions()), std::back_inserter(stats));
    std::ranges::move(StatsOfBirths(kind), std::back_inserter(stats));
  }
  std::erase_if(stats, [&](const StockStat& stock) {
    return FindFunction(files, "stat_" + stock.name).has_value();
  });
  return stats;
}

void DeclareStats(v1::Model& model, const std::vector<StockStat>& stats) {
  for (const StockStat& stock : stats) {
    if (FindNamed(model.stats(), stock.name)) continue;
    v1::Stat& stat = *model.add_stats();
    stat.set_name(stock.name);
    stat.set_help(stock.help);
    stat.set_over(stock.over);
    stat.set_reduce(stock.reduce);
  }
}

}  // namespace

std::vector<std::string> KeysOf(const v1::Model& model, const v1::Stat& stat) {
  return KeysOf(model, stat.name(), stat.per());
}

std::vector<std::string> StatKeysOf(const v1::Model& model) {
  std::vector<std::string> keys;
  for (const v1::Stat& stat : model.stats()) {
    std::ranges::move(KeysOf(model, stat), std::back_inserter(keys));
  }
  return keys;
}

void CheckStat(const v1::Model& model, const v1::Stat& stat) {
  CheckPer(model, stat.per());
  Require(stat.per() != v1::PER_PAIR, "a stat cannot be per pair");
  Require(!stat.over().empty(), KindIsUnclear(model, "stat_" + stat.name()));
  std::vector<std::string> others = NamesOf(model.kinds());
  std::ranges::move(NamesOf(model.links()), std::back_inserter(others));
  others.emplace_back("once");
  CheckDomain(model, stat.over(), others);
}

std::vector<Function> FunctionsOf(const v1::Model& model, const v1::Stat& stat) {
  std::vector<std::string> parameters;
  if (const v1::AgentKind* kind = FindNamed(model.kinds(), stat.over())) {
    parameters.push_back(TypeNameOf(kind->singular()) + " agent");
  } else if (const v1::LinkSet* links = FindNamed(model.links(), stat.over())) {
    parameters.push_back(TypeNameOf(links->singular()) + " link");
  } else if (const v1::Grid* grid = FindNamed(model.grids(), stat.over())) {
    parameters.push_back(GlslType(grid->type()) + " value");
  }
  if (stat.per()) parameters.emplace_back("uint species");
  const bool vector = stat.reduce() == v1::Stat::REDUCE_LENGTH_OF_MEAN;
  return {{vector ? fmt::format("vec{}", model.dimensions()) : "float", "stat_" + stat.name(),
           Listed(parameters), ShaderKind::kRules, stat.name()}};
}

void AddUsualStats(v1::Model& model) {
  if (!model.stats().empty()) return;
  for (const v1::AgentKind& kind : model.kinds()) {
    DeclareStats(model, StatsOfFields(kind, model.dimensions()));
  }
}

void CompleteStats(v1::Model& model, const Files& files) {
  for (const v1::AgentKind& kind : model.kinds()) DeclareStats(model, StatsOfBirths(kind));
  const std::vector<StockStat> supplied = SuppliedStats(model, files);
  for (v1::Stat& stat : *model.mutable_stats()) {
    const StockStat* stock = FindNamed(supplied, stat.name());
    if (stock && stat.help().empty()) stat.set_help(stock->help);
    if (stat.over().empty()) {
      stat.set_over(stock ? stock->over : KindTakenBy(model, files, "stat_" + stat.name()));
    }
    if (!stat.reduce()) stat.set_reduce(stock ? stock->reduce : v1::Stat::REDUCE_MEAN);
  }
}

std::string SuppliedStatFunctions(const v1::Model& model, const Files& files) {
  std::string glsl;
  for (const StockStat& stock : SuppliedStats(model, files)) {
    if (!FindNamed(model.stats(), stock.name)) continue;
    const v1::AgentKind* kind = FindNamed(model.kinds(), stock.over);
    glsl +=
        fmt::format("{} @stat_{}({}) {{ return {}; }}\n",
                    stock.reduce == v1::Stat::REDUCE_LENGTH_OF_MEAN ? "Point" : "float", stock.name,
                    kind ? Marked(TypeNameOf(kind->singular())) + " agent" : "", stock.value);
  }
  return glsl;
}

}  // namespace throng::model
