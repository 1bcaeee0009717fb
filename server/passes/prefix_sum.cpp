#include "server/passes/prefix_sum.h"

#include <algorithm>

namespace throng::engine {
namespace {

// A block's size is a multiple of this, which a GPU's workgroup scans in one round.
constexpr std::uint32_t kScanRound = 1024;
// Enough to fill a GPU, and few enough for a workgroup to add up their sums at once.
constexpr std::uint32_t kMostScanBlocks = 1024;

gpu::Kernel CompileScan(const model::Compiler& compiler, const std::string& stage,
                        PrefixSum::Of of) {
  // Where each access to memory is slow, shared memory included, few lanes with long runs are best.
  const bool narrow = compiler.device().quirks.slow_storage_buffers;
  Macros macros = {{stage, "1"},
                   {"GROUP_SIZE", narrow ? "8u" : "256u"},
                   {"QUADS_PER_LANE", narrow ? "4u" : "1u"}};
  if (of == PrefixSum::Of::kBits) macros["OF_BITS"] = "1";
  return CompileEngineKernel(compiler, "scan.comp", macros);
}

}  // namespace

PrefixSum::PrefixSum(const model::Compiler& compiler, Of of)
    : sum_blocks_(CompileScan(compiler, "SUM_BLOCKS", of)),
      scan_blocks_(CompileScan(compiler, "SCAN_BLOCKS", of)) {}

void PrefixSum::Declare(const SizeContext& sizes, std::uint64_t length, Layout& layout) {
  const Allocation sums =
      sizes.Array(v1::DATA_TYPE_UINT,
                  std::min<std::uint64_t>(gpu::DivideUp(length, kScanRound), kMostScanBlocks));
  Widen(layout, "block_sums", sums);
}

void PrefixSum::Record(const PassContext& context, const std::string& array, std::uint32_t length,
                       const std::string& bits) const {
  const auto block_size = static_cast<std::uint32_t>(
      kScanRound * gpu::DivideUp(length, std::uint64_t{kScanRound} * kMostScanBlocks));
  const std::uint64_t blocks = gpu::DivideUp(length, block_size);
  gpu::Resources entries = {{"entries", context.state.buffer(array)}};
  if (!bits.empty()) entries.emplace("flags", context.state.buffer(bits));
  if (blocks > 1) context.Dispatch(sum_blocks_, gpu::Folded(blocks), {length, block_size}, entries);
  context.Dispatch(scan_blocks_, gpu::Folded(blocks), {length, block_size}, entries);
}

}  // namespace throng::engine
