#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <string>

#include "throng/v1/simulation.pb.h"

namespace throng::viewer {

// The latest rows of a simulation's stats, in order of their steps.
class StatHistory {
 public:
  // Ten minutes of a live stream.
  static constexpr size_t kCapacity = 6000;

  // A row from an earlier step means a reset, and starts the history afresh.
  void Add(const v1::StatsRow& row);

  const std::deque<uint64_t>& steps() const { return steps_; }
  // NaN where a row did not have that key.
  double At(const std::string& key, size_t row) const;

 private:
  std::deque<uint64_t> steps_;
  std::map<std::string, std::deque<double>> columns_;
};

// An axis that covers a range, with round numbers at both ends.
struct Axis {
  static Axis Covering(double least, double most);

  double low = 0;
  double high = 1;
};

}  // namespace throng::viewer
