#pragma once

// Words for the API's values.

#include <string>

#include "throng/v1/simulation.pb.h"

namespace throng::cli {

// Such as "paused".
std::string StateLabel(const v1::Simulation& simulation);
// Its name, and a notice if it is a software device.
std::string DeviceLabel(const v1::Device& device);
// A parameter's value, as it could be typed.
std::string ValueLabel(const google::protobuf::Value& value);

}  // namespace throng::cli
