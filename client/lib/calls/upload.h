#pragma once

// Sends the user's files to a server, in pieces. All throw InputError and CallError.

#include <string>
#include <utility>

#include "client/lib/calls/warning.h"
#include "client/lib/files/input_file.h"
#include "client/lib/remote.h"

namespace throng::client {

// Reads a scene file, or the scene that a PNG carries.
v1::Scene ParseScene(const Remote& remote, InputFile& file);

// Creates a simulation from a .throng file. The request gives the name and the lease.
v1::Simulation LoadSimulation(const Remote& remote, v1::LoadSimulationRequest request,
                              InputFile& file);

// The refusal of a table that another reading would read. what() says how a scene would.
class Misread : public CallError {
 public:
  Misread(const std::string& message, v1::ReadingAdvice advice)
      : CallError(grpc::StatusCode::INVALID_ARGUMENT, message), advice_(std::move(advice)) {}
  const v1::ReadingAdvice& advice() const { return advice_; }

 private:
  v1::ReadingAdvice advice_;
};

// Reads a file into a kind, a set of links or another input of a simulation's model. The request
// says which, and how. May throw Misread.
v1::WriteInputResponse WriteInput(const Remote& remote, v1::WriteInputRequest request,
                                  InputFile& file);

// Where a file was named, and so how to advise its user.
struct Naming {
  bool in_scene = false;
  // Then --column has to say which it is for.
  bool among_tables = false;
};

// The same, with any advice put as options of the command line.
v1::Simulation WriteInput(const Remote& remote, const v1::WriteInputRequest& request,
                          InputFile& file, const Warn& warn, Naming naming = {});

}  // namespace throng::client
