#pragma once

// Words for the API's values.

#include <string>

#include "throng/v1/simulation.pb.h"

namespace throng::cli {

// Such as "paused".
std::string StateLabel(const v1::Simulation& simulation);
// What follows the state of one whose lease has run out, such as ", kept for 23 h".
std::string KeptLabel(const v1::Simulation& simulation);
// Its name, and a notice if it is a software device.
std::string DeviceLabel(const v1::Device& device);
// Such as "diverged between steps 100 and 200", for a replay that did.
std::string DivergenceLabel(const v1::Replay& replay);
// How many hashes matched, and any divergence.
std::string ReplayLabel(const v1::Replay& replay);
// A parameter's value, as it could be typed.
std::string ValueLabel(const google::protobuf::Value& value);

}  // namespace throng::cli
