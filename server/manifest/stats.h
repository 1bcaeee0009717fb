#pragma once

#include <string>
#include <vector>

#include "server/manifest/function.h"
#include "server/manifest/model_files.h"
#include "throng/v1/model.pb.h"

// The stats that a manifest declares, and those that the engine can supply.
namespace throng::model {

// The key of each value of one stat, or of all in the order in which they are declared.
std::vector<std::string> KeysOf(const v1::Model& model, const v1::Stat& stat);
std::vector<std::string> StatKeysOf(const v1::Model& model);

// Throws Error unless the engine can measure it.
void CheckStat(const v1::Model& model, const v1::Stat& stat);
// Those that measuring it calls.
std::vector<Function> FunctionsOf(const v1::Model& model, const v1::Stat& stat);

// Gives a model without stats those that suit its fields.
void AddUsualStats(v1::Model& model);
// Adds the stats of births and deaths, and fills in what each stat leaves out.
void CompleteStats(v1::Model& model, const Files& files);
// GLSL for the functions of those that the engine supplies.
std::string SuppliedStatFunctions(const v1::Model& model, const Files& files);

}  // namespace throng::model
