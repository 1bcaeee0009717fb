#pragma once

#include <stop_token>

namespace throng::cli {

// Parses the arguments, and runs the command that they name or prints the help that they ask for.
// Throws client::InputError on bad usage, and whatever the command throws.
void Execute(int argc, const char* const* argv, const std::stop_token& stop);

}  // namespace throng::cli
