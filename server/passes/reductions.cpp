#include "server/passes/reductions.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <limits>
#include <set>

#include "server/base/name_lookup.h"
#include "server/core/kernel_fault.h"

namespace throng::engine {
namespace {

// Each lane ends with atomics, which a CPU does one after another.
std::uint32_t LanesOn(const gpu::DeviceInfo& device) {
  return device.quirks.slow_wide_groups ? 8 : 64;
}

// A kernel's totals fit in the 16 KiB of shared memory that every device has.
constexpr std::uint32_t kMostTotals = 192;

// As shaders/engine/reduce.comp writes it.
struct alignas(16) Total {
  struct Bin {
    std::uint64_t low;
    std::int64_t high;
  };
  static constexpr std::size_t kUsualBin = 2;

  double Sum() const {
    if (!finite()) return std::numeric_limits<double>::quiet_NaN();
    using Exact = boost::multiprecision::int512_t;
    const Exact base = Exact(1) << 64;
    Exact sum = 0;
    Exact weight = 1;
    for (const Bin& bin : bins) {
      sum += (base * bin.high + bin.low) * weight;
      weight *= base;
    }
    return std::ldexp(sum.convert_to<double>(), -183);
  }

  double Greatest() const {
    if (!finite()) return std::numeric_limits<double>::quiet_NaN();
    return std::bit_cast<float>(greatest ^ (greatest >> 31 ? 1U << 31 : ~0U));
  }

  bool finite() const { return greatest != ~0U; }

  std::array<Bin, 5> bins;
  std::uint32_t greatest;
};

// Each workgroup ends with atomics, so it takes as many items as still leave the device busy.
std::uint32_t ItemsPerGroup(const gpu::DeviceInfo& device, std::uint64_t items) {
  const std::uint64_t groups = std::max<std::uint64_t>(device.busy_groups, 32);
  const std::uint64_t lanes = LanesOn(device);
  return std::clamp<std::uint64_t>(items / groups / lanes, std::max<std::uint64_t>(128 / lanes, 4),
                                   64) *
         lanes;
}

}  // namespace

gpu::Kernel Reductions::Compile(const model::Compiler& compiler, Items items, std::uint32_t totals,
                                const std::string& body) {
  const std::string glsl =
      fmt::format("uint item_count() {{ return {}; }}\nvoid measure(uint item) {{\n{}\n{}}}\n",
                  items.CountGlsl(), items.LoadGlsl(), body);
  return compiler.Compile(
      {.file = "engine/reduce.comp",
       .name = "measure " + items.name(),
       .macros = {{"TOTALS", fmt::format("{}u", totals)},
                  {"GROUP_SIZE", fmt::format("{}u", LanesOn(compiler.device()))}},
       .extra_files = {{"items.glsl", glsl}},
       .set = items.set});
}

Reductions::Reductions(const model::Compiler& compiler, const ResourceNames&)
    : definition_(compiler.definition()) {
  std::set<std::string> domains;
  for (const v1::Stat& stat : definition_.description().stats()) domains.insert(stat.over());
  for (const std::string& over : domains) AddStats(compiler, over);
  ResourceNames used;
  for (const Domain& domain : stat_domains_) AddResourcesOf(domain.kernel, used);
  supports_ = std::make_unique<Supports>(Demand{compiler, used});
  for (const HashedItems& term : HashedState(definition_.schema)) AddHash(compiler, term);
}

void Reductions::BeginStep(const PassContext&) const {}

void Reductions::AddStats(const model::Compiler& compiler, const std::string& over) {
  const v1::Model& model = definition_.description();
  const Items items = Items::Named(definition_.schema, over);
  const std::string item = items.ValueGlsl();
  std::uint32_t first = total_count_;
  std::string body;
  const auto finish_kernel = [&] {
    stat_domains_.push_back({items, Compile(compiler, items, total_count_ - first, body), first});
    first = total_count_;
    body.clear();
  };
  for (const v1::Stat& stat : model.stats()) {
    if (stat.over() != over) continue;
    const bool vector = stat.reduce() == v1::Stat::REDUCE_LENGTH_OF_MEAN;
    const std::uint32_t totals = vector ? 3 : 1;
    int species = 0;
    for (const std::string& key : model::KeysOf(model, stat.name(), stat.per())) {
      if (total_count_ + totals - first > kMostTotals) finish_kernel();
      const std::string index =
          stat.per() ? fmt::format("{}{}u", item.empty() ? "" : ", ", species++) : "";
      body += fmt::format("add_{}({}u, @stat_{}({}{}));\n", vector ? "vector" : "value",
                          total_count_ - first, stat.name(), item, index);
      figures_.push_back({key, stat.reduce(), stat_domains_.size(), total_count_});
      total_count_ += totals;
    }
  }
  finish_kernel();
}

void Reductions::AddHash(const model::Compiler& compiler, const HashedItems& term) {
  std::string body = fmt::format("uvec4 hash = uvec4({}u);\n", hash_domains_.size());
  for (const std::string& value : term.values) {
    body += fmt::format("hash = mix_in(hash, bits_of({}));\n", value);
  }
  hash_domains_.push_back(
      {term.items, Compile(compiler, term.items, 1, body + "add_hash(hash);\n"), 0, term.when});
}

void Reductions::Declare(const SizeContext& sizes, Layout& layout) const {
  supports_->Declare(sizes, layout);
  layout["totals"] = {BufferShape{std::max(total_count_, 1U) * sizeof(Total)}};
  // Stats of a state that went wrong are wrong, but a stat that goes wrong leaves the state sound.
  layout["stats_fault"] = KernelFault::Room();
}

std::function<Stats()> Reductions::MeasureStats(const PassContext& context) const {
  supports_->Before(context);
  return [this, measurement = Measure(context, stat_domains_)] { return StatsFrom(measurement); };
}

std::function<std::string()> Reductions::MeasureHash(const PassContext& context) const {
  return [totals = Measure(context, hash_domains_).totals] {
    return fmt::format("{:016x}", totals.contents<Total>()[0].bins[Total::kUsualBin].low);
  };
}

Reductions::Measurement Reductions::Measure(const PassContext& context,
                                            const std::vector<Domain>& domains) {
  const gpu::Buffer& totals = context.state.buffer("totals");
  const gpu::Buffer& fault = context.state.buffer("stats_fault");
  context.commands.Clear(totals);
  const bool guarded = context.sizes.device.quirks.cuts_loops;
  if (guarded) context.commands.Copy(context.state.buffer("fault"), fault);
  Measurement measurement;
  for (const Domain& domain : domains) {
    const std::uint64_t items = measurement.item_counts.emplace_back(domain.items.Room(context));
    const model::AgentSet* set = domain.items.set;
    measurement.agents.push_back(set ? LiveCount(context.For(*set)) : LiveCount());
    if (!context.sizes.parameters.IsOn(domain.when)) continue;
    const std::uint32_t per_group = ItemsPerGroup(context.sizes.device, items);
    context.Dispatch(domain.kernel, gpu::Folded(gpu::DivideUp(items, per_group)),
                     {domain.first_total, per_group}, {{"fault", fault}});
  }
  measurement.totals = context.commands.Read(totals);
  if (guarded) measurement.fault = context.commands.Read(fault);
  return measurement;
}

Stats Reductions::StatsFrom(const Measurement& measurement) const {
  RaiseFault(definition_, measurement.fault);
  Stats stats;
  for (const Figure& figure : figures_) {
    const auto totals = measurement.totals.contents<Total>().subspan(figure.total);
    const auto items = static_cast<double>(stat_domains_[figure.domain].items.set
                                               ? measurement.agents[figure.domain].get()
                                               : measurement.item_counts[figure.domain]);
    double& value = stats[figure.key];
    if (figure.reduce == v1::Stat::REDUCE_LENGTH_OF_MEAN) {
      value = std::hypot(totals[0].Sum(), totals[1].Sum(), totals[2].Sum()) / items;
    } else if (figure.reduce == v1::Stat::REDUCE_MAX) {
      value = totals[0].Greatest();
    } else {
      value = totals[0].Sum() / (figure.reduce == v1::Stat::REDUCE_MEAN ? items : 1);
    }
  }
  return stats;
}

}  // namespace throng::engine
