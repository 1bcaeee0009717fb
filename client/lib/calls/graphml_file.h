#pragma once

#include <memory>
#include <string>

#include "client/lib/calls/state_file.h"
#include "throng/v1/model.pb.h"

namespace throng::client {

// One of the model's sets of links as GraphML. Every agent that could have such a link is a node,
// and columns are attributes. A node is called by its id, or between two kinds like "wolves.3".
// Throws InputError if the path cannot be written.
std::unique_ptr<StateFile> OpenGraphMl(const std::string& path, const v1::Model& model,
                                       const std::string& links);

}  // namespace throng::client
