#include "server/passes/survey.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <string>
#include <tuple>
#include <utility>

#include "server/compiler/diagnosis.h"
#include "server/compiler/stats_glsl.h"

namespace throng::engine {
namespace {

// A texel with a layer for each species gives that of the stat's species, or else their sum.
std::string ItemFor(const Items& items, const v1::Stat& stat, int species) {
  const model::StateArray* grid = items.array;
  const bool counters = grid && grid->kind == model::StateArray::Kind::kGrid &&
                        grid->type == v1::DATA_TYPE_UINT && !grid->deep;
  const int layers = counters ? std::stoi(grid->layers()) : 1;
  if (stat.per() || layers == 1) return items.ValueGlsl(std::min(species, layers - 1));
  std::vector<std::string> values;
  values.reserve(layers);
  for (int layer = 0; layer < layers; ++layer) values.push_back(items.ValueGlsl(layer));
  return fmt::format("({})", fmt::join(values, " + "));
}

std::vector<Figure> FiguresOf(const model::Definition& definition, const Items& items,
                              const v1::Stat& stat) {
  const v1::Model& model = definition.description();
  std::uint32_t first_key = 0;
  for (const v1::Stat& earlier : model.stats()) {
    if (&earlier == &stat) break;
    first_key += model::KeysOf(model, earlier).size();
  }
  const int count = stat.per() ? model.species_size() : 1;
  const auto keys_each = static_cast<std::uint32_t>(model::KeysOf(model, stat).size() / count);
  std::vector<Figure> figures;
  for (int species = 0; species < count; ++species, first_key += keys_each) {
    const std::string item = ItemFor(items, stat, species);
    figures.push_back(
        {&stat, model::TermOf(model, definition.files, stat, item, species), first_key});
  }
  return figures;
}

// One of these stats reads `stats`. Compiling each alone tells which.
[[noreturn]] void RefuseReader(const model::Compiler& compiler,
                               const std::vector<const v1::Stat*>& stats) {
  for (std::size_t i = 0; i + 1 < stats.size(); ++i) std::ignore = Survey(compiler, {stats[i]});
  const model::Definition& definition = compiler.definition();
  const v1::Stat& stat = *stats.back();
  const std::string function = model::FunctionsOf(definition.description(), stat).back().name;
  throw model::PlaceOfFunction(definition, function)
      .Blame(fmt::format("the stat '{}' reads stats, which only a step pass can; have one copy "
                         "what it needs to a table",
                         stat.name()));
}

}  // namespace

Survey::Survey(const model::Compiler& compiler, const std::vector<const v1::Stat*>& stats) {
  std::map<std::string, std::vector<const v1::Stat*>> by_domain;
  for (const v1::Stat* stat : stats) by_domain[stat->over()].push_back(stat);
  ResourceNames used;
  for (const auto& [over, some] : by_domain) {
    AddDomain(compiler, some);
    for (const Reduction& reduction : reductions_) AddResourcesOf(reduction.kernel(), used);
    if (used.contains(model::kStatsResource)) RefuseReader(compiler, some);
  }
  supports_ = std::make_unique<Supports>(Demand{compiler, used});
}

void Survey::AddDomain(const model::Compiler& compiler, std::vector<const v1::Stat*> stats) {
  const Items items = Items::Named(compiler.schema(), stats.front()->over());
  std::ranges::stable_partition(
      stats, [](const v1::Stat* stat) { return stat->reduce() != v1::Stat::REDUCE_HISTOGRAM; });
  Reduction::Span span{total_count_};
  std::string body;
  std::map<std::string, std::uint32_t> counters;
  const auto finish_kernel = [&] {
    reductions_.emplace_back(compiler, items, std::exchange(span, {total_count_}), body);
    body.clear();
  };
  for (const v1::Stat* stat : stats) {
    const auto first_edge = static_cast<std::uint32_t>(edges_.size());
    if (stat->bins() > 0) std::ranges::copy(model::EdgesOf(*stat), std::back_inserter(edges_));
    for (Figure& figure : FiguresOf(compiler.definition(), items, *stat)) {
      if (span.size() + figure.size() > Reduction::kMostTotals) finish_kernel();
      figure.total = total_count_;
      if (figure.needs_count()) {
        figure.counter = counters.try_emplace(figure.term.condition, figure.total).first->second;
      }
      figure.first_edge = first_edge;
      body += figure.Glsl(span.first);
      (figure.is_histogram() ? span.for_tallies : span.for_values) += figure.size();
      total_count_ += figure.size();
      figures_.push_back(std::move(figure));
    }
  }
  finish_kernel();
}

void Survey::Declare(const SizeContext& sizes, Layout& layout) const {
  supports_->Declare(sizes, layout);
  Widen(layout, "totals", {BufferShape{std::max(total_count_, 1U) * sizeof(Total)}});
  if (!edges_.empty()) Widen(layout, "bin_edges", {BufferShape{edges_.size() * sizeof(float)}});
}

void Survey::Record(const PassContext& context, const gpu::Buffer& fault) const {
  supports_->Before(context);
  context.commands.Clear(context.state.buffer("totals"));
  if (!edges_.empty()) {
    context.commands.Update(context.state.buffer("bin_edges"), std::as_bytes(std::span(edges_)));
  }
  for (const Reduction& reduction : reductions_) reduction.Record(context, {{"fault", fault}});
}

}  // namespace throng::engine
