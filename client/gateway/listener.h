#pragma once

#include <functional>

#include "client/gateway/authority.h"
#include "client/gateway/networking.h"

namespace throng::gateway {

// The port that browsers connect to.
class Listener {
 public:
  // Port 0 picks a free one. Throws std::runtime_error if it cannot listen there.
  Listener(asio::io_context& io, Authority address);

  // With the port that it got.
  const Authority& address() const { return address_; }

  // Hands over each new connection, until Close.
  void Start(std::function<void(Tcp::socket)> on_connection);
  void Close();

 private:
  void Bind();
  void Accept();

  Authority address_;
  Tcp::acceptor acceptor_;
  asio::steady_timer pause_;
  std::function<void(Tcp::socket)> on_connection_;
};

}  // namespace throng::gateway
