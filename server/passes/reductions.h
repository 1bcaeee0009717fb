#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "server/compiler/compiler.h"
#include "server/passes/items.h"
#include "server/passes/supports.h"

namespace throng::engine {

using Stats = google::protobuf::Map<std::string, double>;

// Measures a model's stats and its state hash, by reductions that ignore storage order.
class Reductions {
 public:
  // `used_in_steps` says whether the rules read the stats.
  Reductions(const model::Compiler& compiler, const ResourceNames& used_in_steps);

  void Declare(const SizeContext& sizes, Layout& layout) const;
  // Readies the stats that the rules read.
  void BeginStep(const PassContext& context) const;

  // Call the result once the command list has run. That of the stats needs this object still, and
  // throws Error if the driver cut off a loop of a stat, or of a pass before it.
  std::function<Stats()> MeasureStats(const PassContext& context) const;
  std::function<std::string()> MeasureHash(const PassContext& context) const;

 private:
  // One kernel, and where its totals begin.
  struct Domain {
    Items items;
    gpu::Kernel kernel;
    std::uint32_t first_total = 0;
    // A bool parameter without which it is left out.
    std::string when;
  };
  // One value among the stats, and the first of the totals that give it.
  struct Figure {
    std::string key;
    v1::Stat::Reduce reduce;
    std::size_t domain;
    std::uint32_t total;
  };
  // On its way back from the device.
  struct Measurement {
    gpu::Buffer totals;
    gpu::Buffer fault;
    // How many items each domain had room for.
    std::vector<std::uint64_t> item_counts;
    std::vector<LiveCount> agents;
  };

  static gpu::Kernel Compile(const model::Compiler& compiler, Items items, std::uint32_t totals,
                             const std::string& body);
  void AddStats(const model::Compiler& compiler, const std::string& over);
  void AddHash(const model::Compiler& compiler, const HashedItems& term);
  static Measurement Measure(const PassContext& context, const std::vector<Domain>& domains);
  Stats StatsFrom(const Measurement& measurement) const;

  const model::Definition& definition_;
  std::vector<Domain> stat_domains_;
  std::vector<Domain> hash_domains_;
  std::unique_ptr<Supports> supports_;
  std::vector<Figure> figures_;
  std::uint32_t total_count_ = 0;
};

}  // namespace throng::engine
