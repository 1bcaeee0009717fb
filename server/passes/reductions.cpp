#include "server/passes/reductions.h"

#include <fmt/ranges.h>

#include <utility>

#include "server/compiler/stats_glsl.h"
#include "server/core/kernel_fault.h"

namespace throng::engine {
namespace {

std::vector<const v1::Stat*> AllStatsOf(const v1::Model& model) {
  std::vector<const v1::Stat*> stats;
  for (const v1::Stat& stat : model.stats()) stats.push_back(&stat);
  return stats;
}

gpu::Kernel CompileFigures(const model::Compiler& compiler, const std::vector<Figure>& figures) {
  std::vector<std::string> entries;
  model::KernelSource source{.file = "engine/figures.comp", .name = "stats"};
  for (const Figure& figure : figures) {
    const v1::Stat& stat = *figure.stat;
    if (stat.reduce() == v1::Stat::REDUCE_VARIANCE) source.macros["VARIANCES_"] = "1";
    entries.push_back(fmt::format("Figure_({}_, {}_, {}u, {}u, {}u, {}u)",
                                  v1::Stat::Reduce_Name(stat.reduce()),
                                  v1::DataType_Name(figure.term.type), figure.total, figure.counter,
                                  stat.bins(), figure.first_key));
  }
  source.extra_files["figures.glsl"] =
      fmt::format("const Figure_ FIGURES_[] = {{{}}};\n", fmt::join(entries, ",\n"));
  return compiler.Compile(source);
}

// `number` sets the terms of a hash apart.
Reduction HashOf(const model::Compiler& compiler, const HashedItems& term, std::size_t number) {
  std::string body = fmt::format("uvec4 hash = uvec4({}u);\n", number);
  for (const std::string& value : term.values) {
    body += fmt::format("hash = mix_in(hash, bits_of({}));\n", value);
  }
  return {compiler, term.items, {.for_values = 1}, body + "add_hash(hash);\n"};
}

// Stats of a state that went wrong are wrong, but a stat that goes wrong leaves the state sound.
const gpu::Buffer& CopyOfFault(const PassContext& context) {
  const gpu::Buffer& copy = context.state.buffer("stats_fault");
  if (context.sizes.device.quirks.cuts_loops) {
    context.commands.Copy(context.state.buffer("fault"), copy);
  }
  return copy;
}

}  // namespace

Reductions::Reductions(const model::Compiler& compiler, const ResourceNames& used_in_steps)
    : definition_(compiler.definition()),
      keys_(model::StatKeysOf(definition_.description())),
      survey_(compiler, AllStatsOf(definition_.description())) {
  if (used_in_steps.contains(model::kStatsResource)) {
    Survey read(compiler, model::StatsReadBy(definition_, model::ShaderKind::kRules));
    const gpu::Kernel figures = CompileFigures(compiler, read.figures());
    feedback_ = Feedback{std::move(read), figures};
  }
  for (const HashedItems& term : HashedState(definition_.schema)) {
    hash_terms_.push_back({HashOf(compiler, term, hash_terms_.size()), term.when});
  }
}

void Reductions::Declare(const SizeContext& sizes, Layout& layout) const {
  survey_.Declare(sizes, layout);
  layout["stats_fault"] = KernelFault::Room();
  if (!feedback_) return;
  feedback_->survey.Declare(sizes, layout);
  layout[model::kStatsResource] = {BufferShape{keys_.size() * sizeof(float)}};
}

void Reductions::BeginStep(const PassContext& context) const {
  if (!feedback_) return;
  context.commands.Label("stats");
  feedback_->survey.Record(context, context.state.buffer("fault"));
  const gpu::Kernel& kernel = feedback_->figures;
  context.Dispatch(kernel, kernel.Cover(feedback_->survey.figures().size()));
}

std::function<Stats()> Reductions::MeasureStats(const PassContext& context) const {
  const gpu::Buffer& fault = CopyOfFault(context);
  survey_.Record(context, fault);
  const gpu::Buffer totals = context.commands.Read(context.state.buffer("totals"));
  const gpu::Buffer code =
      context.sizes.device.quirks.cuts_loops ? context.commands.Read(fault) : gpu::Buffer();
  return [this, totals, code] {
    RaiseFault(definition_, code);
    Stats stats;
    for (const Figure& figure : survey_.figures()) {
      std::size_t key = figure.first_key;
      for (const double value : figure.Values(totals.contents<Total>()))
        stats[keys_[key++]] = value;
    }
    return stats;
  };
}

std::function<std::string()> Reductions::MeasureHash(const PassContext& context) const {
  const gpu::Buffer& totals = context.state.buffer("totals");
  context.commands.Clear(totals);
  for (const HashTerm& term : hash_terms_) {
    if (!context.sizes.parameters.IsOn(term.when)) continue;
    term.reduction.Record(context, {{"fault", context.state.buffer("stats_fault")}});
  }
  return [read = context.commands.Read(totals)] {
    const auto words = std::span(read.contents<Total>()[0].words).subspan(4 * Total::kUsualBin);
    return fmt::format("{:08x}{:08x}", words[1], words[0]);
  };
}

}  // namespace throng::engine
