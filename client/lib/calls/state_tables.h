#pragma once

// Tables of agents and of links. They take the paths that OpenTable takes, and throw as it does.

#include <memory>
#include <string>

#include "client/lib/calls/state_file.h"

namespace throng::client {

std::unique_ptr<StateFile> OpenAgentsTable(const std::string& path, const std::string& kind);
// It has the step in front of each row.
std::unique_ptr<StateFile> OpenTrajectoryTable(const std::string& path, const std::string& kind);
std::unique_ptr<StateFile> OpenEdgeList(const std::string& path, const std::string& links);

}  // namespace throng::client
