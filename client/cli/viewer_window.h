#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "client/cli/commands.h"
#include "client/lib/os/process.h"

namespace throng::cli {

// A viewer of a simulation, which ends with this object.
class ViewerWindow {
 public:
  // Null if there is no display, or no viewer.
  static std::unique_ptr<ViewerWindow> Open(const Context& context, const std::string& address,
                                            const std::string& name);

  explicit ViewerWindow(std::vector<std::string> command);
  // It must end before the reader can.
  ~ViewerWindow() { process_.Wait(); }

  // Whether its user has closed it. One that has failed is no reason to stop.
  bool IsClosed() { return ended_ && !process_.Wait(); }

 private:
  client::os::Process process_;
  std::atomic<bool> ended_ = false;
  std::jthread reader_;
};

}  // namespace throng::cli
