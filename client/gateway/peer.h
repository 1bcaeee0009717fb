#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <utility>

#include "client/gateway/networking.h"
#include "client/gateway/seats.h"

namespace throng::gateway {

// One connection from a browser, with or without TLS. To Beast it is a stream, so that the sessions
// above it are the same for both.
class Peer : public std::enable_shared_from_this<Peer> {
 public:
  // It takes a stranger's seat. `tls` may be null.
  Peer(Tcp::socket socket, asio::ssl::context* tls, Seats& seats);
  ~Peer();

  // Returns whether there is room for another connection of that role.
  bool Promote(Role role) { return seats_.Promote(ticket_, role); }
  // Closes the connection after this time, in place of any earlier deadline.
  void SetDeadline(std::chrono::seconds time);
  void ClearDeadline();
  // Makes all reads and writes fail, including those under way.
  void Close();

  // Comes before any read or write.
  template <typename Handler>
  void ShakeHands(Handler handler) {
    if (!tls_) return handler(ErrorCode());
    tls_->async_handshake(asio::ssl::stream_base::server, std::move(handler));
  }

  // The rest is what Beast asks of a stream.
  using executor_type = Tcp::socket::executor_type;
  executor_type get_executor() { return socket_.get_executor(); }

  template <typename Buffers, typename Handler>
  void async_read_some(Buffers buffers, Handler&& handler) {
    auto kept = KeepingAlive(std::forward<Handler>(handler));
    if (tls_) return tls_->async_read_some(buffers, std::move(kept));
    socket_.async_read_some(buffers, std::move(kept));
  }

  template <typename Buffers, typename Handler>
  void async_write_some(Buffers buffers, Handler&& handler) {
    auto kept = KeepingAlive(std::forward<Handler>(handler));
    if (tls_) return tls_->async_write_some(buffers, std::move(kept));
    socket_.async_write_some(buffers, std::move(kept));
  }

  // A WebSocket marks its own end, so TLS need not.
  template <typename Handler>
  friend void async_teardown(beast::role_type role, Peer& peer, Handler&& handler) {
    websocket::async_teardown(role, peer.socket_, std::forward<Handler>(handler));
  }

  friend void beast_close_socket(Peer& peer) { peer.Close(); }

 private:
  // Beast's own pings may outlast the session that holds this object.
  template <typename Handler>
  auto KeepingAlive(Handler handler) {
    return [self = shared_from_this(), handler = std::move(handler)](
               ErrorCode error, std::size_t bytes) mutable { handler(error, bytes); };
  }

  Tcp::socket socket_;
  std::optional<asio::ssl::stream<Tcp::socket&>> tls_;
  asio::steady_timer deadline_;
  Seats& seats_;
  Seats::Ticket ticket_;
};

}  // namespace throng::gateway
