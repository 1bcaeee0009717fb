#pragma once

#include <algorithm>
#include <cmath>

#include "throng/v1/model.pb.h"

namespace throng::viewer {

// Maps a slider's positions, from 0 to steps(), to round values of a parameter.
class SliderScale {
 public:
  // `component` picks the range of one of a vector's components.
  explicit SliderScale(const v1::Parameter& parameter, int component = 0)
      : whole_(parameter.type() == v1::Parameter::TYPE_INT) {
    const auto limit = [&](const auto& limits, double otherwise) {
      return limits.empty() ? otherwise : limits[std::min(component, limits.size() - 1)];
    };
    const bool narrowed = parameter.slider_size() == 2;
    low_ = narrowed ? parameter.slider(0) : limit(parameter.min(), 0);
    high_ = narrowed ? parameter.slider(1) : limit(parameter.max(), low_ + 1);
    logarithmic_ = parameter.logarithmic() && low_ > 0;
  }

  int steps() const {
    return whole_ && !logarithmic_ ? std::clamp(high_ - low_, 1.0, kSteps) : kSteps;
  }

  // Whether zero lies between the ends, so that a bar should grow from there.
  bool is_signed() const { return low_ < 0 && high_ > 0; }

  double ValueAt(int position) const {
    if (position <= 0 || high_ <= low_) return low_;
    if (position >= steps()) return high_;
    const double share = static_cast<double>(position) / steps();
    const double exact =
        logarithmic_ ? low_ * std::pow(high_ / low_, share) : std::lerp(low_, high_, share);
    const double neighbourhood = logarithmic_ ? exact : high_ - low_;
    const double decimals = 2 - std::floor(std::log10(neighbourhood));
    return std::clamp(Round(exact, whole_ ? std::min(decimals, 0.0) : decimals), low_, high_);
  }

  // A value beyond the slider's range gives the nearer end.
  int PositionOf(double value) const {
    if (!(value > low_)) return 0;
    if (value >= high_) return steps();
    const double share = logarithmic_ ? std::log(value / low_) / std::log(high_ / low_)
                                      : (value - low_) / (high_ - low_);
    return std::lround(share * steps());
  }

 private:
  static constexpr double kSteps = 1000;

  // Only powers of ten above 1 are exact, so those are what it multiplies and divides by.
  static double Round(double value, double decimals) {
    const double power = std::pow(10, std::abs(decimals));
    return decimals >= 0 ? std::round(value * power) / power : std::round(value / power) * power;
  }

  bool whole_;
  bool logarithmic_;
  double low_;
  double high_;
};

}  // namespace throng::viewer
