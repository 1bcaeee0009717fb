#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "server/compiler/compiler.h"
#include "server/core/pass_context.h"

namespace throng::engine {

using Stats = google::protobuf::Map<std::string, double>;

// Measures a model's stats and its state hash, by reductions that ignore storage order.
class Reductions {
 public:
  explicit Reductions(const model::Compiler& compiler);

  void Declare(Layout& layout) const;

  // Call the result once the command list has run. That of the stats needs this object still, and
  // throws Error if the driver cut off a loop of a stat, or of a pass before it.
  std::function<Stats()> MeasureStats(const PassContext& context) const;
  std::function<std::string()> MeasureHash(const PassContext& context) const;

 private:
  // What a kernel visits: a set of agents, a grid or a table. With neither it runs once.
  struct Items {
    const model::AgentSet* set = nullptr;
    const model::StateArray* array = nullptr;
  };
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
    LiveCount agents;
  };

  static gpu::Kernel Compile(const model::Compiler& compiler, Items items, std::uint32_t totals,
                             const std::string& body);
  static std::uint64_t Count(const PassContext& context, Items items);
  void AddStats(const model::Compiler& compiler, const std::string& over);
  void AddHash(const model::Compiler& compiler, Items items,
               const std::vector<std::string>& values);
  static Measurement Measure(const PassContext& context, const std::vector<Domain>& domains);
  Stats StatsFrom(const Measurement& measurement) const;

  const model::Definition& definition_;
  std::vector<Domain> stat_domains_;
  std::vector<Domain> hash_domains_;
  std::vector<Figure> figures_;
  std::uint32_t total_count_ = 0;
};

}  // namespace throng::engine
