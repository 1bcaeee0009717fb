#pragma once

#include <string>

namespace throng::client {

// A throng-server on a free loopback port that ends with this object, or with this process
// however it dies.
class PrivateServer {
 public:
  // Runs $THRONG_SERVER_PROGRAM, or else the throng-server beside this program or on PATH, and
  // waits until it listens. Throws std::runtime_error with the server's own one-line reason.
  PrivateServer();
  ~PrivateServer();
  PrivateServer(const PrivateServer&) = delete;
  PrivateServer& operator=(const PrivateServer&) = delete;

  const std::string& address() const { return address_; }

 private:
  std::string address_;
  int process_ = -1;
  // The server's standard input. The server exits when it closes.
  int lifeline_ = -1;
};

}  // namespace throng::client
