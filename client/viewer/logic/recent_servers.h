#pragma once

#include <string>
#include <vector>

#include "client/viewer/logic/destination.h"

// The servers that were reached lately, newest first, as kept in the user's settings. Tokens are
// never kept there.
namespace throng::viewer {

std::vector<Destination> RecentServers();
void RememberServer(const Destination& server);
void ForgetServer(const std::string& address);

}  // namespace throng::viewer
