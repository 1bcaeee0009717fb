#include "client/gateway/listener.h"

#include <fmt/format.h>

#include <chrono>
#include <stdexcept>
#include <string>
#include <utility>

#include "client/lib/os/sockets.h"

namespace throng::gateway {
namespace {

constexpr std::chrono::milliseconds kPauseAfterFailure(100);

}  // namespace

Listener::Listener(asio::io_context& io, Authority address)
    : address_(std::move(address)), acceptor_(io), pause_(io) {
  try {
    Bind();
  } catch (const boost::system::system_error& error) {
    const std::string cause =
        error.code() == asio::error::address_in_use
            ? "the port is in use, perhaps by another `throng web`; choose another with --listen"
            : error.code().message();
    throw std::runtime_error(fmt::format("cannot listen on {}: {}", address_.text(), cause));
  }
  address_.port = acceptor_.local_endpoint().port();
}

void Listener::Start(std::function<void(Tcp::socket)> on_connection) {
  on_connection_ = std::move(on_connection);
  Accept();
}

void Listener::Close() {
  acceptor_.close();
  pause_.cancel();
}

void Listener::Bind() {
  const auto found = Tcp::resolver(acceptor_.get_executor())
                         .resolve(address_.host, std::to_string(address_.port.value()),
                                  Tcp::resolver::numeric_service);
  const Tcp::endpoint endpoint = found.begin()->endpoint();
  acceptor_.open(endpoint.protocol());
  client::os::KeepFromChildren(acceptor_.native_handle());
  client::os::AllowPromptRebinding(acceptor_.native_handle());
  if (endpoint.address().is_v6()) acceptor_.set_option(asio::ip::v6_only(false));
  acceptor_.bind(endpoint);
  acceptor_.listen();
}

void Listener::Accept() {
  acceptor_.async_accept([this](ErrorCode error, Tcp::socket socket) {
    if (!acceptor_.is_open()) return;
    if (error) {
      // Such as a lack of descriptors, which trying again at once would not cure.
      pause_.expires_after(kPauseAfterFailure);
      pause_.async_wait([this](ErrorCode) { Accept(); });
      return;
    }
    client::os::KeepFromChildren(socket.native_handle());
    on_connection_(std::move(socket));
    Accept();
  });
}

}  // namespace throng::gateway
