#pragma once

// Output for programs.

#include <nlohmann/json.hpp>

#include "throng/v1/model.pb.h"
#include "throng/v1/simulation.pb.h"

namespace throng::cli {

using Json = nlohmann::ordered_json;

// A whole number becomes an integer, and one that is not finite becomes null.
Json ToJson(double number);
Json ToJson(const v1::Device& device);
// With the field names of the API's message.
Json ToJson(const v1::Model& model);
// Has "hash" and "stats" only if they were measured.
Json ToJson(const v1::Simulation& simulation);
Json ToJson(const v1::StatsRow& row);

// Prints the value as one line.
void PrintJson(const Json& value);

}  // namespace throng::cli
