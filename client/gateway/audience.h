#pragma once

// What the holder of a watch-only token may ask, and may be told. The server sees only the
// gateway's own rights, so all of it is decided here.

#include <google/protobuf/descriptor.h>

#include <optional>
#include <string>

#include "throng/v1/relay.pb.h"

namespace throng::gateway {

using Method = google::protobuf::MethodDescriptor;
using Ending = v1::RelayResponse::Ending;

bool IsOpenToAudience(const std::string& method_name);

// Returns the request as it may go to the server, or nothing if it asks for more than to watch that
// simulation. The method must be open to the audience.
std::optional<std::string> VetRequest(const Method& method, const std::string& request,
                                      bool is_first, const std::string& simulation);

// These two leave out what concerns the owner's machines, files and other simulations.
std::string CensorResponse(const Method& method, std::string response);
Ending CensorEnding(const Method& method, const Ending& ending, const std::string& simulation);

}  // namespace throng::gateway
