#include "server/gpu/free_ranges.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

namespace throng::test {
namespace {

// The plain way: a flag for each byte.
std::optional<std::uint64_t> FirstFit(const std::vector<char>& taken, std::uint64_t bytes,
                                      std::uint64_t alignment) {
  for (std::uint64_t offset = 0; offset + bytes <= taken.size(); offset += alignment) {
    if (std::ranges::count(std::span(taken).subspan(offset, bytes), 1) == 0) return offset;
  }
  return std::nullopt;
}

TEST(FreeRanges, GiveTheFirstPlaceThatFits) {
  EXPECT_TRUE(rc::check([] {
    constexpr std::uint64_t kBytes = 200;
    gpu::FreeRanges ranges(kBytes);
    std::vector<char> taken(kBytes);
    std::vector<std::pair<std::uint64_t, std::uint64_t>> held;
    const auto below = [](std::uint64_t end) {
      return *rc::gen::resize(100, rc::gen::inRange<std::uint64_t>(0, end));
    };
    for (int turn = 0; turn < 100; ++turn) {
      if (!held.empty() && below(5) < 2) {
        std::swap(held[below(held.size())], held.back());
        ranges.Return(held.back().first, held.back().second);
        std::ranges::fill(std::span(taken).subspan(held.back().first, held.back().second), 0);
        held.pop_back();
        continue;
      }
      const std::uint64_t bytes = 1 + below(40);
      const std::uint64_t alignment = 1U << below(5);
      const std::optional<std::uint64_t> offset = ranges.Take(bytes, alignment);
      RC_ASSERT((offset == FirstFit(taken, bytes, alignment)) == true);
      if (!offset) continue;
      held.emplace_back(*offset, bytes);
      std::ranges::fill(std::span(taken).subspan(*offset, bytes), 1);
    }
  }));
}

}  // namespace
}  // namespace throng::test
