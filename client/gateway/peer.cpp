#include "client/gateway/peer.h"

namespace throng::gateway {

Peer::Peer(Tcp::socket socket, asio::ssl::context* tls, Seats& seats)
    : socket_(std::move(socket)), deadline_(socket_.get_executor()), seats_(seats) {
  if (tls != nullptr) tls_.emplace(socket_, *tls);
  ErrorCode ignored;
  socket_.set_option(Tcp::no_delay(true), ignored);
  ticket_ = seats_.Take([this] { Close(); });
}

Peer::~Peer() { seats_.Leave(ticket_); }

void Peer::SetDeadline(std::chrono::seconds time) {
  deadline_.expires_after(time);
  deadline_.async_wait([weak = weak_from_this()](ErrorCode) {
    // The deadline may have been moved after it had passed, but before this was called.
    const auto self = weak.lock();
    if (self && self->deadline_.expiry() <= asio::steady_timer::clock_type::now()) self->Close();
  });
}

void Peer::ClearDeadline() { deadline_.expires_at(asio::steady_timer::time_point::max()); }

void Peer::Close() {
  seats_.Leave(ticket_);
  ErrorCode ignored;
  socket_.close(ignored);
}

}  // namespace throng::gateway
