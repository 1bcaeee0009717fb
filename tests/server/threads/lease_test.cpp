// When a lease runs out, on a clock that the test sets.

#include "server/runtime/lease.h"

#include <gtest/gtest.h>

namespace throng::test {
namespace {

using engine::Lease;
using enum Lease::Verdict;

constexpr int kSecondsPerDay = 24 * 3600;

Clock::time_point Second(int count) { return Clock::time_point(std::chrono::seconds(count)); }

Lease ThirtySecondLease(bool keeps) {
  Lease lease(Seconds(30), keeps);
  lease.Renew(Second(0));
  return lease;
}

TEST(Lease, OneOfNoSecondsNeverRunsOut) {
  Lease lease;
  lease.Renew(Second(0));
  EXPECT_EQ(lease.Judge(Clock::time_point::max(), /*running=*/false), kNotYet);
}

TEST(Lease, ItLastsItsTimeFromTheLatestRenewal) {
  Lease lease = ThirtySecondLease(/*keeps=*/false);
  EXPECT_EQ(lease.Judge(Second(29), /*running=*/true), kNotYet);
  lease.Renew(Second(29));
  EXPECT_EQ(lease.Judge(Second(58), /*running=*/true), kNotYet);
  EXPECT_EQ(lease.Judge(Second(59), /*running=*/true), kDelete);
}

TEST(Lease, OneThatKeepsDeletesADayLater) {
  Lease lease = ThirtySecondLease(/*keeps=*/true);
  EXPECT_FALSE(lease.kept());
  EXPECT_EQ(lease.Judge(Second(30), /*running=*/false), kPauseAndKeep);
  EXPECT_TRUE(lease.kept());
  EXPECT_EQ(lease.Judge(Second(29 + kSecondsPerDay), /*running=*/false), kNotYet);
  EXPECT_EQ(lease.Judge(Second(30 + kSecondsPerDay), /*running=*/false), kDelete);
}

TEST(Lease, ASimulationThatIsSetGoingAgainIsKeptForAnotherDay) {
  Lease lease = ThirtySecondLease(/*keeps=*/true);
  ASSERT_EQ(lease.Judge(Second(30), /*running=*/true), kPauseAndKeep);
  EXPECT_EQ(lease.Judge(Second(30 + kSecondsPerDay), /*running=*/true), kPauseAndKeep);
  EXPECT_EQ(lease.end(), Second(30 + 2 * kSecondsPerDay));
}

TEST(Lease, ARenewalEndsTheKeeping) {
  Lease lease = ThirtySecondLease(/*keeps=*/true);
  ASSERT_EQ(lease.Judge(Second(30), /*running=*/false), kPauseAndKeep);
  lease.Renew(Second(100));
  EXPECT_FALSE(lease.kept());
  EXPECT_EQ(lease.Judge(Second(129), /*running=*/false), kNotYet);
  EXPECT_EQ(lease.Judge(Second(130), /*running=*/false), kPauseAndKeep);
}

}  // namespace
}  // namespace throng::test
