#pragma once

#include <cstdint>
#include <string>
#include <thread>

#include "client/cli/connect.h"

namespace throng::cli {

// While it exists, shows on standard error how far a simulation has got with its next steps.
// It does nothing unless that is a terminal. `steps` may be kEndless.
class Progress {
 public:
  Progress(const Remote& remote, const std::string& simulation, std::uint64_t steps,
           const std::string& label);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

 private:
  std::jthread poller_;
};

}  // namespace throng::cli
