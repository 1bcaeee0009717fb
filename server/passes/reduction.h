#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "server/compiler/compiler.h"
#include "server/passes/items.h"

namespace throng::engine {

// One entry of the buffer "totals". See shaders/engine/totals.glsl.
struct alignas(16) Total {
  static constexpr std::size_t kBins = 5;
  static constexpr std::size_t kUsualBin = 2;
  static constexpr std::size_t kWords = 4 * kBins;

  std::array<std::uint32_t, kWords> words;
  std::uint32_t greatest;
  std::uint32_t count;
};

// A kernel that adds something of each of its items to some totals, in any order.
class Reduction {
 public:
  // So many fit in the 16 KiB of shared memory that every device has.
  static constexpr std::uint32_t kMostTotals = 184;

  // Its part of the buffer.
  struct Span {
    std::uint32_t first = 0;
    // Totals for values, and after them those that hold the tallies of histograms.
    std::uint32_t for_values = 0;
    std::uint32_t for_tallies = 0;

    std::uint32_t size() const { return for_values + for_tallies; }
  };

  // `body` is GLSL for one item, which calls the functions of shaders/engine/reduce.comp.
  Reduction(const model::Compiler& compiler, Items items, Span span, const std::string& body);

  const gpu::Kernel& kernel() const { return kernel_; }
  // `extra` is as for PassContext::Dispatch.
  void Record(const PassContext& context, const gpu::Resources& extra) const;

 private:
  Items items_;
  std::uint32_t first_total_;
  gpu::Kernel kernel_;
};

}  // namespace throng::engine
