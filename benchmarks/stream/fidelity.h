#pragma once

#include <string>
#include <vector>

#include "benchmarks/stream/rig.h"
#include "client/lib/stream/frame_decoder.h"

namespace throng::bench {

// The luma, from 0 to 255, of RenderImage's picture of the simulation as it is now.
std::vector<float> TrueLuma(const Rig& rig, const std::string& simulation, const v1::View& view);

// The mean squared error of the luma, once the picture is stretched bilinearly to its view's size.
double LumaError(const client::Picture& picture, const std::vector<float>& truth);

double Decibels(double mean_squared_error);

}  // namespace throng::bench
