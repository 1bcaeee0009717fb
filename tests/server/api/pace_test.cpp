// The size of a download's chunks, on links whose time for a chunk is known.

#include "server/rpc/pace.h"

#include <gtest/gtest.h>

namespace throng::test {
namespace {

using rpc::Pace;

// The largest of 20 chunks, after 20 others, when each takes a round trip and its time on the wire.
double SettledBytes(Pace& pace, double bytes_per_second, double round_trip) {
  static Clock::time_point now;
  std::size_t largest = 0;
  for (int chunk = 0; chunk < 40; ++chunk) {
    const std::size_t bytes = pace.Next(now);
    if (chunk >= 20) largest = std::max(largest, bytes);
    now = After(now, Seconds(round_trip + static_cast<double>(bytes) / bytes_per_second));
  }
  return static_cast<double>(largest);
}

TEST(Pace, ChunksFillAFarLinkAndShrinkWhenItSlows) {
  constexpr double kTenMegabits = 1.25e6;
  Pace pace;
  EXPECT_EQ(SettledBytes(pace, 100 * kTenMegabits, 0.2), Pace::kMostBytes);
  EXPECT_LT(SettledBytes(pace, kTenMegabits, 0.2) / kTenMegabits, 0.11);
}

}  // namespace
}  // namespace throng::test
