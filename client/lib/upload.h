#pragma once

// Sends the user's files to a server, in pieces. All throw InputError and CallError.

#include <string>

#include "client/lib/input_file.h"
#include "client/lib/remote.h"
#include "client/lib/warning.h"

namespace throng::client {

// Reads a scene file, or the scene that a PNG carries.
v1::Scene ParseScene(const Remote& remote, InputFile& file);

// Creates a simulation from a .throng file. The request gives the name and the lease.
v1::Simulation LoadSimulation(const Remote& remote, v1::LoadSimulationRequest request,
                              InputFile& file);

// Reads a file into "agents" or into another input of a simulation's model. With `more_files`,
// the server waits for the last before it checks them against each other.
v1::Simulation WriteInput(const Remote& remote, const std::string& simulation,
                          const std::string& input, InputFile& file, const Warn& warn,
                          bool more_files = false);

}  // namespace throng::client
