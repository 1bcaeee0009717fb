#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "server/manifest/stats.h"
#include "server/passes/reduction.h"

namespace throng::engine {

// One stat, or its part for one species: what items add to its totals, and what those then mean.
struct Figure {
  // How many totals it takes.
  std::uint32_t size() const;
  bool is_histogram() const { return stat->reduce() == v1::Stat::REDUCE_HISTOGRAM; }
  bool needs_count() const { return !is_histogram() && stat->reduce() != v1::Stat::REDUCE_SUM; }
  // Statements for one item, in a reduction whose totals begin at `first_total`.
  std::string Glsl(std::uint32_t first_total) const;
  // One for each key. shaders/engine/figures.comp does the same on the device.
  std::vector<double> Values(std::span<const Total> all) const;

  const v1::Stat* stat;
  model::StatTerm term;
  // Its first key, among those of the model.
  std::uint32_t first_key = 0;
  std::uint32_t total = 0;
  // The total that counts its items. Figures with the same items and condition share one.
  std::uint32_t counter = 0;
  // For a histogram: where its edges begin in the buffer "bin_edges".
  std::uint32_t first_edge = 0;
};

}  // namespace throng::engine
