#include "server/gpu/free_ranges.h"

#include <iterator>

namespace throng::gpu {

std::optional<std::uint64_t> FreeRanges::Take(std::uint64_t bytes, std::uint64_t alignment) {
  for (auto range = ends_.begin(); range != ends_.end(); ++range) {
    const auto [start, end] = *range;
    const std::uint64_t offset = (start + alignment - 1) / alignment * alignment;
    if (offset + bytes > end) continue;
    ends_.erase(range);
    if (start < offset) ends_[start] = offset;
    if (offset + bytes < end) ends_[offset + bytes] = end;
    return offset;
  }
  return std::nullopt;
}

void FreeRanges::Return(std::uint64_t offset, std::uint64_t bytes) {
  std::uint64_t end = offset + bytes;
  if (const auto next = ends_.extract(end)) end = next.mapped();
  const auto after = ends_.upper_bound(offset);
  const bool joins = after != ends_.begin() && std::prev(after)->second == offset;
  (joins ? std::prev(after)->second : ends_[offset]) = end;
}

}  // namespace throng::gpu
