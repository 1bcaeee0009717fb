#pragma once

// Looks things up in a model's description.

#include <string>
#include <vector>

#include "throng/v1/model.pb.h"

namespace throng::client {

// A server of release 0.1.0 lists none, and means the one kind "agents".
std::vector<v1::AgentKind> KindsOf(const v1::Model& model);
std::vector<std::string> KindNames(const v1::Model& model);
std::vector<std::string> LinkSetNames(const v1::Model& model);

bool IsKind(const v1::Model& model, const std::string& name);
bool IsLinkSet(const v1::Model& model, const std::string& name);
// Whether the input of this name takes the very numbers of a file.
bool TakesNumbers(const v1::Model& model, const std::string& input);

// Whether it is one of the look parameters that Throng adds to every model.
bool IsDarkrooms(const v1::Parameter& parameter);

}  // namespace throng::client
