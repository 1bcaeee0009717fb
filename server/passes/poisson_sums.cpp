#include "server/passes/poisson_sums.h"

#include <utility>

namespace throng::engine {
namespace {

constexpr std::uint32_t kSumsPerGroup = 64;
constexpr std::uint64_t kBytesPerSum = 16;

std::string SpareOf(const std::string& name) { return name + " spare"; }

}  // namespace

SumCondenser::SumCondenser(const model::Compiler& compiler)
    : kernel_(CompileEngineKernel(compiler, "poisson/condense.comp",
                                  {{"LANES", std::to_string(kSumsPerGroup)}})) {}

void SumCondenser::Declare(const std::string& name, std::uint64_t count, Layout& layout) {
  layout[name] = {BufferShape{kBytesPerSum * count}};
  layout[SpareOf(name)] = {BufferShape{kBytesPerSum * gpu::DivideUp(count, kSumsPerGroup)}};
}

PartialSums SumCondenser::Record(const PassContext& context, const PoissonGrid& grid,
                                 const std::string& name, std::uint32_t count,
                                 std::uint32_t most) const {
  gpu::Buffer from = context.state.buffer(name);
  gpu::Buffer to = context.state.buffer(SpareOf(name));
  while (count > most) {
    grid.Dispatch(context, kernel_, kernel_.Cover(count), {.sum_count = count},
                  {{"many_sums", from}, {"partial_sums", to}});
    count = static_cast<std::uint32_t>(gpu::DivideUp(count, kSumsPerGroup));
    std::swap(from, to);
  }
  return {from, count};
}

}  // namespace throng::engine
