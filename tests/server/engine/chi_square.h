#pragma once

#include <boost/math/distributions/chi_squared.hpp>
#include <numeric>
#include <vector>

#include "tests/server/harness.h"

namespace throng::test {

// Pearson's test that the counts come from equal chances. A fair draw fails once in 10,000 seeds.
inline void ExpectEqualChances(const std::vector<double>& counts) {
  const auto bins = static_cast<double>(counts.size());
  const double expected = std::reduce(counts.begin(), counts.end()) / bins;
  ASSERT_GE(expected, 10);
  double sum = 0;
  for (const double count : counts) sum += (count - expected) * (count - expected) / expected;
  EXPECT_LT(sum, quantile(boost::math::chi_squared(bins - 1), 0.9999))
      << testing::PrintToString(counts);
}

}  // namespace throng::test
