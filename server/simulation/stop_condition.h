#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "server/passes/reductions.h"
#include "throng/v1/model.pb.h"

namespace throng::engine {

// What ends a run early, such as "order > 0.9".
class StopCondition {
 public:
  // Throws Error that says what would be valid.
  StopCondition(std::string_view text, const v1::Model& model);

  // It never does for a stat that is NaN.
  bool Holds(const Stats& stats) const;

 private:
  std::string key_;
  std::function<bool(double, double)> compare_;
  double value_ = 0;
};

}  // namespace throng::engine
