#pragma once

#include <cstdint>
#include <string>

#include "server/passes/pass.h"

namespace throng::engine {

// Replaces each entry of an array of uint with the sum of those before it.
class PrefixSum {
 public:
  // Of the entries themselves, or of the numbers of bits in those of another array.
  enum class Of { kEntries, kBits };

  explicit PrefixSum(const model::Compiler& compiler, Of of = Of::kEntries);

  // Working storage for arrays up to this long.
  static void Declare(const SizeContext& sizes, std::uint64_t length, Layout& layout);
  void Record(const PassContext& context, const std::string& array, std::uint32_t length,
              const std::string& bits = {}) const;

 private:
  gpu::Kernel sum_blocks_;
  gpu::Kernel scan_blocks_;
};

}  // namespace throng::engine
