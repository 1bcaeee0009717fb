#pragma once

// Histograms among a simulation's stats, for people.

#include <string>

#include "throng/v1/model.pb.h"

namespace throng::cli {

using StatValues = google::protobuf::Map<std::string, double>;

StatValues WithoutHistograms(const StatValues& stats, const v1::Model& model);
// A paragraph for each, with a line and a bar for every bin.
std::string FormatHistograms(const StatValues& stats, const v1::Model& model);

}  // namespace throng::cli
