#pragma once

#include <string>
#include <vector>

#include "throng/v1/model.pb.h"

// The look parameters that the server adds to every model, and that get more than a plain control.
namespace throng::viewer {

inline constexpr const char* kShutter = "shutter";
inline constexpr const char* kColourRange = "colour_range";
inline constexpr const char* kRampCount = "ramp_colours";
inline constexpr int kLeastRampColours = 2;
inline constexpr int kMostRampColours = 5;

// The key of one of the ramp's colours, counted from 0.
std::string RampKey(int index);
// The ramp's count and then its colours. Empty unless all of them are the darkroom's.
std::vector<const v1::Parameter*> RampParameters(const v1::Model& model);

}  // namespace throng::viewer
