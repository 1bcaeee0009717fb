#pragma once

#include <google/protobuf/struct.pb.h>

#include <map>
#include <string>
#include <vector>

#include "client/viewer/logic/opening.h"
#include "throng/v1/model.pb.h"
#include "throng/v1/scene.pb.h"

// Reasoning about parameter keys and values from a model's description.
namespace throng::viewer {

using Value = google::protobuf::Value;
using Values = std::map<std::string, Value>;

// "speed.0" gives "speed".
std::string NameOfKey(const std::string& key);
// The full keys of a parameter or stat, in order.
std::vector<std::string> KeysOf(const v1::Model& model, const std::string& name, v1::Per per);
// Null if the model has no parameter with that key.
const v1::Parameter* FindParameter(const v1::Model& model, const std::string& key);

// Numbers are compared as kernels see them.
bool Same(const Value& a, const Value& b);

// The full keys whose values a change may alter.
std::vector<std::string> KeysTouchedBy(const v1::Model& model, const v1::ParameterChange& change);
// By full key. Leaves out a value that the preset sets by way of `follows` or `scales`: only
// the server can work that out.
Values PresetValues(const v1::Model& model, const std::string& preset);

// Whether setting the key has no effect until a reset.
bool NeedsReset(const v1::Model& model, const std::string& key);
// The values that differ from those in `base`, with those that setting them would otherwise alter.
Values ChangedValues(const v1::Model& model, const v1::Simulation& simulation, const Values& base);
// What the user has changed since a file was opened. Its keyframes' doing is left out.
Values ChangedSince(const v1::Model& model, const v1::Simulation& simulation, const Origin& origin);

}  // namespace throng::viewer
