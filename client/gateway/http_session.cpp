#include "client/gateway/http_session.h"

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <variant>

#include "client/gateway/routes.h"
#include "client/gateway/socket_session.h"

namespace throng::gateway {
namespace {

constexpr std::chrono::seconds kTimeForRequest(10);
constexpr std::chrono::seconds kTimeForResponse(60);
// A browser sends the cookies of every other program on the same host.
constexpr std::uint32_t kLargestHeader = 32 << 10;

// It lives for as long as it reads or writes.
class HttpSession : public std::enable_shared_from_this<HttpSession> {
 public:
  HttpSession(std::shared_ptr<Peer> peer, const Services& services)
      : peer_(std::move(peer)), services_(services) {}

  void Start() {
    peer_->SetDeadline(kTimeForRequest);
    peer_->ShakeHands([self = shared_from_this()](ErrorCode error) {
      if (!error) self->Read();
    });
  }

 private:
  void Read() {
    peer_->SetDeadline(kTimeForRequest);
    parser_.emplace().header_limit(kLargestHeader);
    http::async_read_header(*peer_, buffer_, *parser_,
                            [self = shared_from_this()](ErrorCode error, std::size_t) {
                              if (!error) self->Answer();
                            });
  }

  void Answer() {
    auto route = Route(parser_->get(), services_.site, services_.files);
    if (const auto* window = std::get_if<client::Window>(&route)) {
      return ServeSocket(peer_, parser_->get(), *window, services_);
    }
    response_ = std::get<HttpResponse>(std::move(route));
    // No body is read, so one would be taken for the next request.
    response_.keep_alive(parser_->is_done() && parser_->keep_alive());
    peer_->SetDeadline(kTimeForResponse);
    http::async_write(*peer_, response_, [self = shared_from_this()](ErrorCode error, std::size_t) {
      if (!error && self->response_.keep_alive()) self->Read();
    });
  }

  std::shared_ptr<Peer> peer_;
  const Services& services_;
  beast::flat_buffer buffer_{kLargestHeader};
  std::optional<http::request_parser<http::empty_body>> parser_;
  HttpResponse response_;
};

}  // namespace

void ServeHttp(std::shared_ptr<Peer> peer, const Services& services) {
  std::make_shared<HttpSession>(std::move(peer), services)->Start();
}

}  // namespace throng::gateway
