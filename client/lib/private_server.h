#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "client/lib/os/process.h"

namespace throng::client {

inline constexpr const char* kDeviceVariable = "THRONG_DEVICE";

// There is no throng-server to run on this machine.
class NoServerProgram : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A throng-server on a free loopback port that ends with this object, or with this process
// however it dies.
class PrivateServer {
 public:
  // Runs $THRONG_SERVER_PROGRAM, or else the throng-server beside this program or on PATH, and
  // waits until it listens. Throws NoServerProgram, or std::runtime_error with the server's own
  // one-line reason. The device is as for its --device, and by default $THRONG_DEVICE.
  explicit PrivateServer(const std::optional<std::string>& device = {});
  ~PrivateServer();
  PrivateServer(const PrivateServer&) = delete;
  PrivateServer& operator=(const PrivateServer&) = delete;

  const std::string& address() const { return address_; }
  bool has_ended() const { return *ended_; }

 private:
  std::string address_;
  // These are shared with the thread that passes its log on.
  std::shared_ptr<os::Process> process_;
  std::shared_ptr<std::atomic<bool>> ended_ = std::make_shared<std::atomic<bool>>(false);
};

}  // namespace throng::client
