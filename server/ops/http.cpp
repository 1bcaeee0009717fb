#include "server/ops/http.h"

// Boost 1.74's Asio needs this first.
#include <utility>

#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/strand.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <chrono>
#include <exception>
#include <vector>

#include "server/base/error.h"
#include "server/base/name_lookup.h"

namespace throng::ops {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using asio::ip::tcp;

constexpr std::chrono::seconds kPatience(3);
constexpr int kHttp11 = 11;

tcp::endpoint Resolve(const tcp::resolver::executor_type& executor, const Address& address) {
  const std::string& host = address.host;
  if (host == "localhost") return {asio::ip::address_v4::loopback(), address.port};
  const std::string bare = host.starts_with('[') ? host.substr(1, host.size() - 2) : host;
  return *tcp::resolver(executor).resolve(bare, std::to_string(address.port), {}).begin();
}

Page Answer(const HttpServer::Routes& routes, http::verb method, const std::string& target) {
  if (method != http::verb::get && method != http::verb::head)
    return {405, "only GET and HEAD are allowed\n"};
  const auto route = routes.find(target.substr(0, target.find('?')));
  if (route == routes.end()) {
    std::vector<std::string> paths;
    for (const auto& [known, make] : routes) paths.push_back(known);
    return {404, fmt::format("the pages are {}\n", Listed(paths))};
  }
  try {
    return route->second();
  } catch (const std::exception& failure) {
    return {500, fmt::format("{}\n", failure.what())};
  }
}

// One request and its reply. Its pending operation keeps it alive.
class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  Exchange(tcp::socket socket, const HttpServer::Routes& routes)
      : stream_(std::move(socket)), routes_(routes) {}

  void Read() {
    constexpr std::size_t kLongestBody = 4096;
    parser_.body_limit(kLongestBody);
    stream_.expires_after(kPatience);
    http::async_read(stream_, buffer_, parser_,
                     [self = shared_from_this()](beast::error_code error, std::size_t) {
                       if (error != beast::error::timeout && error != http::error::end_of_stream)
                         self->Reply(!error);
                     });
  }

 private:
  void Reply(bool understood) {
    const auto& request = parser_.get();
    Page page = understood ? Answer(routes_, request.method(), std::string(request.target()))
                           : Page{400, "this is not HTTP, or is too long\n"};
    reply_.result(page.status);
    reply_.set(http::field::content_type, page.content_type);
    reply_.set(http::field::allow, "GET, HEAD");
    reply_.set(http::field::cache_control, "no-store");
    reply_.keep_alive(false);
    reply_.content_length(page.body.size());
    if (request.method() != http::verb::head) reply_.body() = std::move(page.body);
    stream_.expires_after(kPatience);
    http::async_write(stream_, reply_,
                      [self = shared_from_this()](beast::error_code, std::size_t) {});
  }

  beast::tcp_stream stream_;
  const HttpServer::Routes& routes_;
  beast::flat_buffer buffer_;
  http::request_parser<http::string_body> parser_;
  http::response<http::string_body> reply_;
};

}  // namespace

class HttpServer::Listener {
 public:
  Listener(const Address& address, Routes routes) : routes_(std::move(routes)) {
    const tcp::endpoint endpoint = Resolve(threads_.get_executor(), address);
    acceptor_.open(endpoint.protocol());
    acceptor_.set_option(tcp::acceptor::reuse_address(true));
    // As in gRPC, [::] takes IPv4 too.
    if (endpoint.address().is_v6()) acceptor_.set_option(asio::ip::v6_only(false));
    acceptor_.bind(endpoint);
    acceptor_.listen();
    port_ = acceptor_.local_endpoint().port();
    Accept();
  }
  ~Listener() {
    threads_.stop();
    threads_.join();
  }

  std::uint16_t port() const { return port_; }

 private:
  void Accept() {
    const tcp::socket::executor_type strand = asio::make_strand(threads_);
    acceptor_.async_accept(strand, [this, strand](beast::error_code error, tcp::socket socket) {
      if (error) {
        // Most likely no descriptor is free, and trying again at once would spin.
        pause_.expires_after(std::chrono::milliseconds(100));
        pause_.async_wait([this](beast::error_code) { Accept(); });
        return;
      }
      asio::post(strand,
                 beast::bind_front_handler(&Exchange::Read,
                                           std::make_shared<Exchange>(std::move(socket), routes_)));
      Accept();
    });
  }

  Routes routes_;
  // Two, so that a probe of health need not wait for the metrics.
  asio::thread_pool threads_{2};
  tcp::acceptor acceptor_{threads_};
  asio::steady_timer pause_{threads_};
  std::uint16_t port_ = 0;
};

HttpServer::HttpServer(const Address& address, Routes routes) : address_(address) {
  try {
    listener_ = std::make_unique<Listener>(address, std::move(routes));
  } catch (const beast::system_error&) {
    throw Error(Error::Code::kPrecondition,
                "cannot listen on {} for HTTP: the port is in use, or the address is not this "
                "machine's",
                address.text());
  }
  address_.port = listener_->port();
}

HttpServer::~HttpServer() = default;

Page GetPage(const Address& address, const std::string& path) {
  asio::io_context context;
  beast::tcp_stream stream(context);
  beast::flat_buffer buffer;
  http::request<http::string_body> request(http::verb::get, path, kHttp11);
  request.set(http::field::host, address.text());
  http::response<http::string_body> reply;
  // Only the asynchronous calls have a time limit.
  const auto check = [](beast::error_code error, auto...) {
    if (error) throw beast::system_error(error);
  };
  const auto finish = [&context] {
    context.run();
    context.restart();
  };
  try {
    stream.expires_after(kPatience);
    // Linux takes a connection to 0.0.0.0 or [::] as one to loopback.
    stream.async_connect(Resolve(context.get_executor(), address), check);
    finish();
    http::async_write(stream, request, check);
    finish();
    http::async_read(stream, buffer, reply, check);
    finish();
  } catch (const beast::system_error&) {
    throw Error(Error::Code::kPrecondition, "no server answers at http://{}{}", address.text(),
                path);
  }
  return {static_cast<int>(reply.result_int()), std::move(reply.body())};
}

}  // namespace throng::ops
