#include "server/manifest/stats.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <limits>
#include <optional>

#include "server/base/name_lookup.h"
#include "server/manifest/field_columns.h"
#include "server/manifest/glsl_text.h"
#include "server/manifest/kinds.h"
#include "server/manifest/parameters.h"
#include "server/manifest/requirements.h"
#include "server/manifest/state_schema.h"
#include "server/manifest/stock_stats.h"

namespace throng::model {
namespace {

// A histogram's counts must fit in the shared memory of one workgroup.
constexpr std::uint32_t kMostBins = 1000;
constexpr std::uint64_t kMostStatKeys = 4096;

std::string StatFunctionName(const v1::Stat& stat) { return "stat_" + stat.name(); }
bool TakesVectors(v1::Stat::Reduce reduce) { return reduce == v1::Stat::REDUCE_LENGTH_OF_MEAN; }

// What a stat's `column` can name.
struct StatColumn {
  std::string name;
  // What follows the GLSL for an item.
  std::string suffix;
  v1::DataType type;
};

std::vector<StatColumn> StatColumnsOf(const v1::Model& model, const std::string& over) {
  std::vector<StatColumn> columns;
  const auto add = [&](const std::vector<FieldColumn>& of_fields) {
    for (const FieldColumn& column : of_fields) {
      columns.push_back({column.name, "." + column.member(), column.field->type()});
    }
  };
  if (const v1::AgentKind* kind = FindNamed(model.kinds(), over)) {
    add(FieldColumnsOf(*kind));
  } else if (const v1::LinkSet* links = FindNamed(model.links(), over)) {
    add(FieldColumnsOf(links->fields()));
  } else if (const v1::Grid* grid = FindNamed(model.grids(), over)) {
    const int components = ComponentCount(grid->type());
    if (components == 1) return {{"value", "", grid->type()}};
    for (const char axis : std::string_view("xyzw", components)) {
      columns.push_back({std::string(1, axis), fmt::format(".{}", axis), grid->type()});
    }
  }
  return columns;
}

std::vector<std::string> KindsAndLinkSets(const v1::Model& model) {
  std::vector<std::string> names = NamesOf(model.kinds());
  std::ranges::move(NamesOf(model.links()), std::back_inserter(names));
  return names;
}

std::vector<std::string> OwnersOfColumn(const v1::Model& model, const std::string& column) {
  std::vector<std::string> owners = KindsAndLinkSets(model);
  std::erase_if(owners,
                [&](const auto& over) { return !FindNamed(StatColumnsOf(model, over), column); });
  return owners;
}

// What the engine supplies for it, unless the model has its own values in mind.
std::optional<StockStat> StockFor(const v1::Model& model, const Files& files,
                                  const v1::Stat& stat) {
  if (!stat.column().empty() || FindFunction(files, StatFunctionName(stat))) return std::nullopt;
  for (const v1::AgentKind& kind : model.kinds()) {
    for (const auto& stats : {StatsOfBirths(kind), StatsOfFields(kind, model.dimensions())}) {
      const StockStat* stock = FindNamed(stats, stat.name());
      if (!stock || (!stat.over().empty() && stat.over() != stock->over)) continue;
      if (stat.reduce() && TakesVectors(stat.reduce()) != TakesVectors(stock->reduce)) continue;
      const bool has_species = stock->over == kind.name() && FindNamed(kind.fields(), "species");
      if (!stat.per() || has_species) return *stock;
    }
  }
  return std::nullopt;
}

// The kind or set of links that its column or its functions can be meant for. Empty if unclear.
std::string ImpliedDomain(const v1::Model& model, const Files& files, const v1::Stat& stat) {
  const std::vector<std::string> owners = OwnersOfColumn(model, stat.column());
  if (owners.size() == 1) return owners[0];
  const std::string function = stat.column().empty() ? StatFunctionName(stat) : "";
  for (const std::string& name : {function, stat.where()}) {
    if (name.empty()) continue;
    for (const v1::LinkSet& links : model.links()) {
      if (FindFunction(files, name, TypeNameOf(links.singular()))) return links.name();
    }
    if (std::string kind = KindTakenBy(model, files, name); !kind.empty()) return kind;
  }
  return {};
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

void CheckStatDomain(const v1::Model& model, const v1::Stat& stat) {
  std::vector<std::string> valid = KindsAndLinkSets(model);
  if (stat.over().empty()) {
    Require(!stat.column().empty(), KindIsUnclear(model, StatFunctionName(stat)));
    const std::vector<std::string> owners = OwnersOfColumn(model, stat.column());
    Require(owners.empty(), fmt::format("it needs an 'over', for the column {} is in each of {}",
                                        Quoted(stat.column()), Listed(owners)));
    std::vector<std::string> columns;
    for (const std::string& over : valid) {
      for (const StatColumn& column : StatColumnsOf(model, over)) {
        if (std::ranges::count(columns, column.name) == 0) columns.push_back(column.name);
      }
    }
    throw Invalid("{}", UnknownName("column", stat.column(), columns));
  }
  valid.emplace_back("once");
  std::ranges::move(NamesOf(model.grids()), std::back_inserter(valid));
  Require(std::ranges::count(valid, stat.over()) > 0,
          UnknownName("value of 'over'", stat.over(), valid));
  Require(stat.over() != "once" || (stat.where().empty() && stat.column().empty()),
          "a stat over \"once\" takes neither 'where' nor 'column'");
}

void CheckStatColumn(const v1::Model& model, const v1::Stat& stat) {
  GetNamed(StatColumnsOf(model, stat.over()), stat.column(), "column");
  Require(!TakesVectors(stat.reduce()),
          "\"length_of_mean\" needs a function that returns a vector, not a 'column'");
  const v1::AgentKind* kind = FindNamed(model.kinds(), stat.over());
  const v1::Grid* grid = FindNamed(model.grids(), stat.over());
  Require(!stat.per() || !stat.where().empty() || (grid && grid->per()) ||
              (kind && FindNamed(kind->fields(), "species")),
          "a 'column' per species needs agents with the field 'species', a grid per species, or a "
          "'where' that tells them apart");
}

void CheckHistogram(const v1::Stat& stat) {
  Require(stat.bins() >= 1 && stat.bins() <= kMostBins,
          fmt::format("a histogram needs 'bins', from 1 to {}", kMostBins));
  constexpr double kWidest = std::numeric_limits<float>::max();
  Require(stat.range_size() == 2 && stat.range(0) < stat.range(1) && stat.range(0) >= -kWidest &&
              stat.range(1) <= kWidest,
          "a histogram needs a 'range' of two rising numbers, such as [0, 10]");
  const std::vector<float> edges = EdgesOf(stat);
  Require(std::ranges::adjacent_find(edges, std::greater_equal()) == edges.end(),
          "these bins are too narrow for floats to tell apart; use fewer, or a wider 'range'");
}

// Those that come after it have yet to be checked, and are left out.
void CheckKeysUpTo(const v1::Model& model, const v1::Stat& last) {
  std::uint64_t keys = 0;
  for (const v1::Stat& stat : model.stats()) {
    keys += KeysOf(model, stat).size();
    if (&stat == &last) break;
  }
  if (keys <= kMostStatKeys) return;
  throw Invalid("a model's stats can have {} values with their bins, and this one makes it {}",
                kMostStatKeys, keys);
}

}  // namespace

std::vector<std::string> KeysOf(const v1::Model& model, const v1::Stat& stat) {
  std::vector<std::string> stems = KeysOf(model, stat.name(), stat.per());
  if (stat.reduce() != v1::Stat::REDUCE_HISTOGRAM) return stems;
  std::vector<std::string> keys;
  for (const std::string& stem : stems) {
    keys.push_back(stem + ".below");
    for (std::uint32_t i = 0; i < stat.bins(); ++i) keys.push_back(fmt::format("{}.{}", stem, i));
    keys.push_back(stem + ".above");
  }
  return keys;
}

std::vector<std::string> StatKeysOf(const v1::Model& model) {
  std::vector<std::string> keys;
  for (const v1::Stat& stat : model.stats()) {
    std::ranges::move(KeysOf(model, stat), std::back_inserter(keys));
  }
  return keys;
}

// They are floats like the values, so that a value of 0.7 is in the bin that begins at 0.7.
std::vector<float> EdgesOf(const v1::Stat& stat) {
  std::vector<float> edges;
  for (std::uint32_t i = 0; i <= stat.bins(); ++i) {
    const double weighted = stat.range(0) * (stat.bins() - i) + stat.range(1) * i;
    edges.push_back(static_cast<float>(weighted / stat.bins()));
  }
  return edges;
}

void CheckStat(const v1::Model& model, const v1::Stat& stat) {
  CheckPer(model, stat.per());
  Require(stat.per() != v1::PER_PAIR, "a stat cannot be per pair");
  CheckStatDomain(model, stat);
  if (!stat.where().empty() && !IsName(stat.where())) {
    throw Invalid("'where' takes the name of a function that returns a bool, not {}",
                  Quoted(stat.where()));
  }
  if (!stat.column().empty()) CheckStatColumn(model, stat);
  if (stat.reduce() == v1::Stat::REDUCE_HISTOGRAM) {
    CheckHistogram(stat);
  } else {
    Require(stat.bins() == 0 && stat.range().empty(), "only a histogram takes 'bins' and 'range'");
  }
  CheckKeysUpTo(model, stat);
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
  std::vector<Function> functions;
  if (!stat.where().empty()) functions.push_back({"bool", stat.where(), Listed(parameters)});
  if (!stat.column().empty()) return functions;
  if (stat.per()) parameters.emplace_back("uint species");
  functions.push_back(
      {TakesVectors(stat.reduce()) ? fmt::format("vec{}", model.dimensions()) : "float",
       StatFunctionName(stat), Listed(parameters), ShaderKind::kRules, stat.name()});
  return functions;
}

void AddUsualStats(v1::Model& model) {
  if (!model.stats().empty()) return;
  for (const v1::AgentKind& kind : model.kinds()) {
    DeclareStats(model, StatsOfFields(kind, model.dimensions()));
  }
}

void CompleteStats(v1::Model& model, const Files& files) {
  for (const v1::AgentKind& kind : model.kinds()) DeclareStats(model, StatsOfBirths(kind));
  for (v1::Stat& stat : *model.mutable_stats()) {
    if (!stat.reduce() && (stat.bins() > 0 || !stat.range().empty())) {
      stat.set_reduce(v1::Stat::REDUCE_HISTOGRAM);
    }
    const std::optional<StockStat> stock = StockFor(model, files, stat);
    if (stat.over().empty()) stat.set_over(stock ? stock->over : ImpliedDomain(model, files, stat));
    if (!stat.reduce()) stat.set_reduce(stock ? stock->reduce : v1::Stat::REDUCE_MEAN);
    if (stock && stock->reduce == stat.reduce() && stat.help().empty()) stat.set_help(stock->help);
  }
}

StatTerm TermOf(const v1::Model& model, const Files& files, const v1::Stat& stat,
                const std::string& item, int species) {
  const auto call = [&](const std::string& function, bool with_species) {
    std::vector<std::string> arguments;
    if (!item.empty()) arguments.push_back(item);
    if (with_species) arguments.push_back(fmt::format("{}u", species));
    return fmt::format("{}({})", Marked(function), Listed(arguments));
  };
  const bool per_species = stat.per() == v1::PER_SPECIES;
  StatTerm term;
  if (const std::optional<StockStat> stock = StockFor(model, files, stat)) {
    term.value = stock->value;
  } else if (!stat.column().empty()) {
    const StatColumn column = GetNamed(StatColumnsOf(model, stat.over()), stat.column(), "column");
    if (IsInteger(column.type)) {
      term.type = column.type == v1::DATA_TYPE_INT ? column.type : v1::DATA_TYPE_UINT;
    }
    term.value = fmt::format("{}({}{})", GlslType(term.type), item, column.suffix);
  }
  std::vector<std::string> conditions;
  const v1::AgentKind* kind = FindNamed(model.kinds(), stat.over());
  if (term.value.empty()) {
    term.value = call(StatFunctionName(stat), per_species);
  } else if (per_species && kind && FindNamed(kind->fields(), "species")) {
    conditions.push_back(fmt::format("{}.species == {}u", item, species));
  }
  if (!stat.where().empty()) {
    const bool has_two_parameters = FindFunction(files, stat.where(), ",").has_value();
    conditions.push_back(call(stat.where(), per_species && has_two_parameters));
  }
  term.condition = fmt::format("{}", fmt::join(conditions, " && "));
  return term;
}

}  // namespace throng::model
