#include "server/passes/prefix_sum.h"

namespace throng::engine {
namespace {

constexpr std::uint32_t kScanGroupSize = 128;
constexpr std::uint32_t kPerLane = 16;
constexpr std::uint32_t kBlock = kScanGroupSize * kPerLane;

gpu::Kernel CompileScan(const model::Compiler& compiler, bool sum_blocks) {
  return CompileEngineKernel(compiler, "scan.comp",
                             {{"GROUP_SIZE", std::to_string(kScanGroupSize)},
                              {"PER_LANE", std::to_string(kPerLane)},
                              {"SUM_BLOCKS", sum_blocks ? "1" : "0"}});
}

std::string SumsName(int level) { return "block_sums_" + std::to_string(level); }

}  // namespace

PrefixSum::PrefixSum(const model::Compiler& compiler)
    : sum_blocks_(CompileScan(compiler, true)), scan_blocks_(CompileScan(compiler, false)) {}

void PrefixSum::Declare(const SizeContext& sizes, std::uint64_t length, Layout& layout) {
  for (int level = 0; length > 1; ++level) {
    length = gpu::DivideUp(length, kBlock);
    // Passes share them.
    const Allocation sums = sizes.Array(v1::DATA_TYPE_UINT, length);
    Allocation& declared = layout[SumsName(level)];
    if (sums.bytes() > declared.bytes()) declared = sums;
  }
}

void PrefixSum::Record(const PassContext& context, const std::string& array, std::uint32_t length,
                       int level) const {
  const auto blocks = static_cast<std::uint32_t>(gpu::DivideUp(length, kBlock));
  const gpu::Resources arrays = {{"entries", context.state.buffer(array)},
                                 {"block_sums", context.state.buffer(SumsName(level))}};
  if (blocks > 1) {
    context.Dispatch(sum_blocks_, gpu::Folded(blocks), {length}, arrays);
    Record(context, SumsName(level), blocks, level + 1);
  }
  context.Dispatch(scan_blocks_, gpu::Folded(blocks), {length, blocks - 1}, arrays);
}

}  // namespace throng::engine
