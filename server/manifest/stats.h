#pragma once

#include <string>
#include <vector>

#include "server/manifest/function.h"
#include "server/manifest/model_files.h"
#include "throng/v1/model.pb.h"

// The stats of a manifest.
namespace throng::model {

// The key of each value of one stat, or of all in the order in which they are declared.
std::vector<std::string> KeysOf(const v1::Model& model, const v1::Stat& stat);
std::vector<std::string> StatKeysOf(const v1::Model& model);
// For a histogram: where each bin begins, and then where the last ends.
std::vector<float> EdgesOf(const v1::Stat& stat);

// Throws Error unless the engine can measure it.
void CheckStat(const v1::Model& model, const v1::Stat& stat);
// Those that measuring it calls.
std::vector<Function> FunctionsOf(const v1::Model& model, const v1::Stat& stat);

// Gives a model without stats those that suit its fields.
void AddUsualStats(v1::Model& model);
// Adds the stats of births and deaths, and fills in what each stat leaves out.
void CompleteStats(v1::Model& model, const Files& files);

// What one agent, link or texel gives to a stat, in GLSL.
struct StatTerm {
  std::string value;
  // DATA_TYPE_UINT or DATA_TYPE_INT for a column of whole numbers.
  v1::DataType type = v1::DATA_TYPE_FLOAT;
  // Whether it counts. Empty if all do.
  std::string condition;
};

// `item` is GLSL for the agent, link or texel's value. Only a stat per species heeds `species`.
StatTerm TermOf(const v1::Model& model, const Files& files, const v1::Stat& stat,
                const std::string& item, int species);

}  // namespace throng::model
