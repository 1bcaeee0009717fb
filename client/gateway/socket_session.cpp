#include "client/gateway/socket_session.h"

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>

#include "client/gateway/allowance.h"
#include "client/gateway/outbox.h"
#include "client/gateway/relay.h"
#include "throng/v1/relay.pb.h"

namespace throng::gateway {
namespace {

constexpr std::chrono::seconds kTimeForToken(10);
constexpr std::chrono::seconds kTimeToClose(5);
// A silent peer is pinged after half of this, which also keeps a proxy from cutting the socket.
constexpr std::chrono::seconds kLongestSilence(40);
// A call leaves at most one large message waiting. This bounds the small ones.
constexpr std::size_t kMostUnreadMessages = 8192;
constexpr std::size_t kLargestKeptBuffer = 64 << 10;

// It lives for as long as it reads or writes, and its calls end with it.
class SocketSession : public std::enable_shared_from_this<SocketSession> {
 public:
  SocketSession(std::shared_ptr<Peer> peer, client::Window window, const Services& services)
      : peer_(std::move(peer)), socket_(*peer_), window_(window), services_(services) {
    socket_.binary(true);
    socket_.auto_fragment(false);
    socket_.read_message_max(AllowanceOf(Role::kStranger).message_bytes);
    socket_.set_option(websocket::stream_base::timeout{.handshake_timeout = kTimeToClose,
                                                       .idle_timeout = kLongestSilence,
                                                       .keep_alive_pings = true});
    socket_.set_option(websocket::stream_base::decorator(
        [](websocket::response_type& response) { response.set(http::field::server, "throng"); }));
  }

  void Accept(const HttpRequest& request) {
    peer_->SetDeadline(kTimeForToken);
    socket_.async_accept(request, [self = shared_from_this()](ErrorCode error) {
      if (!error) self->Read();
    });
  }

 private:
  void Read() {
    socket_.async_read(incoming_, [self = shared_from_this()](ErrorCode error, std::size_t) {
      if (error) return self->peer_->Close();
      self->OnRead();
    });
  }

  void OnRead() {
    v1::RelayRequest request;
    const bool parsed =
        socket_.got_binary() &&
        request.ParseFromArray(incoming_.data().data(), static_cast<int>(incoming_.size()));
    incoming_.clear();
    if (incoming_.capacity() > kLargestKeptBuffer) incoming_.shrink_to_fit();

    if (!parsed) return Dismiss(grpc::INVALID_ARGUMENT, "that message is not a RelayRequest");
    if (!relay_ && !Admit(request.token())) return;
    relay_->Handle(request);
    if (outbox_.size() > kMostUnreadMessages) return peer_->Close();
    Read();
  }

  // Dismisses the peer unless it returns true.
  bool Admit(const std::string& token) {
    const std::optional<Pass> pass = services_.tokens.Check(token);
    if (!pass) {
      Dismiss(grpc::UNAUTHENTICATED, token.empty()
                                         ? "this link has no token"
                                         : "this link's token is wrong, or no longer valid");
    } else if (!peer_->Promote(pass->role)) {
      Dismiss(grpc::RESOURCE_EXHAUSTED, "too many pages are connected");
    } else {
      peer_->ClearDeadline();
      socket_.read_message_max(AllowanceOf(pass->role).message_bytes);
      relay_.emplace(services_, *pass, window_, outbox_);
    }
    return relay_.has_value();
  }

  void Write() {
    if (outgoing_) return;
    outgoing_ = outbox_.Take();
    if (!outgoing_) return;
    socket_.async_write(asio::buffer(outgoing_->bytes),
                        [self = shared_from_this()](ErrorCode error, std::size_t) {
                          if (error) return self->peer_->Close();
                          std::exchange(self->outgoing_, std::nullopt)->on_written();
                          self->Write();
                        });
  }

  // Says why, and then closes.
  void Dismiss(grpc::StatusCode code, const char* reason) {
    relay_.reset();
    peer_->SetDeadline(kTimeToClose);
    v1::RelayResponse response;
    response.mutable_end()->set_code(code);
    response.mutable_end()->set_reason(reason);
    outbox_.Send(response, [this] {
      socket_.async_close(websocket::close_code::policy_error,
                          [self = shared_from_this()](ErrorCode) {});
    });
  }

  std::shared_ptr<Peer> peer_;
  websocket::stream<Peer&, /*deflateSupported=*/false> socket_;
  client::Window window_;
  const Services& services_;
  beast::flat_buffer incoming_;
  Outbox outbox_{[this] { Write(); }};
  std::optional<Outbox::Letter> outgoing_;
  std::optional<Relay> relay_;
};

}  // namespace

void ServeSocket(std::shared_ptr<Peer> peer, const HttpRequest& request, client::Window window,
                 const Services& services) {
  std::make_shared<SocketSession>(std::move(peer), window, services)->Accept(request);
}

}  // namespace throng::gateway
