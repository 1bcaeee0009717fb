#include "server/ops/http.h"

#include <civetweb.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <exception>
#include <future>
#include <memory>
#include <utility>
#include <vector>

#include "server/base/error.h"
#include "server/base/name_lookup.h"

namespace throng::ops {
namespace {

constexpr int kTimeoutMilliseconds = 3000;

// CivetWeb takes an IPv6 address in brackets to listen, but bare to connect.
std::string HostToReach(const std::string& host) {
  if (host == "0.0.0.0") return "127.0.0.1";
  if (host == "[::]") return "::1";
  return host.starts_with('[') ? host.substr(1, host.size() - 2) : host;
}

using Connection = std::unique_ptr<mg_connection, decltype(&mg_close_connection)>;

// Returns null if nothing listens there.
Connection Connect(const Address& address) {
  std::array<char, 256> reason{};
  return {mg_connect_client(HostToReach(address.host).c_str(), address.port, 0, reason.data(),
                            reason.size()),
          mg_close_connection};
}

}  // namespace

HttpServer::HttpServer(const Address& address, Routes routes)
    : address_(address), routes_(std::move(routes)) {
  // As in gRPC, [::] takes IPv4 too.
  const std::string ports =
      address.host == "[::]" ? fmt::format("+{}", address.port) : address.text();
  const std::string timeout = std::to_string(kTimeoutMilliseconds);
  std::array<const char*, 7> options = {"listening_ports",    ports.c_str(),    //
                                        "request_timeout_ms", timeout.c_str(),  //
                                        "num_threads",        "8"};
  mg_callbacks callbacks{};
  callbacks.begin_request = OnRequest;
  callbacks.log_message = [](const mg_connection*, const char*) { return 1; };
  context_ = mg_start(&callbacks, this, options.data());
  if (context_ == nullptr) {
    throw Error(Error::Code::kPrecondition,
                "cannot listen on {} for HTTP: the port is in use, or the address is not this "
                "machine's",
                address.text());
  }
  mg_server_port bound{};
  mg_get_server_ports(context_, 1, &bound);
  address_.port = bound.port;
}

HttpServer::~HttpServer() {
  // CivetWeb sees that it must stop only every 2 s, or when a client connects.
  const std::future<void> stopped = std::async(std::launch::async, mg_stop, context_);
  while (stopped.wait_for(std::chrono::milliseconds(20)) == std::future_status::timeout)
    Connect(address_);
}

Page HttpServer::Answer(const std::string& method, const std::string& path) const {
  if (method != "GET" && method != "HEAD") return {405, "only GET and HEAD are allowed\n"};
  const auto route = routes_.find(path);
  if (route == routes_.end()) {
    std::vector<std::string> paths;
    for (const auto& [known, make] : routes_) paths.push_back(known);
    return {404, fmt::format("the pages are {}\n", Listed(paths))};
  }
  try {
    return route->second();
  } catch (const std::exception& failure) {
    return {500, fmt::format("{}\n", failure.what())};
  }
}

int HttpServer::OnRequest(mg_connection* connection) {
  const mg_request_info& request = *mg_get_request_info(connection);
  const std::string method = request.request_method;
  const Page page = static_cast<const HttpServer*>(request.user_data)
                        ->Answer(method, request.local_uri != nullptr ? request.local_uri : "");
  const std::string reply = fmt::format(
      "HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nAllow: GET, HEAD\r\n"
      "Cache-Control: no-store\r\nConnection: close\r\n\r\n{}",
      page.status, mg_get_response_code_text(connection, page.status), page.content_type,
      page.body.size(), method == "HEAD" ? "" : page.body);
  mg_write(connection, reply.data(), reply.size());
  return page.status;
}

Page GetPage(const Address& address, const std::string& path) {
  std::array<char, 256> text{};
  mg_init_library(0);
  const Connection connection = Connect(address);
  if (!connection || mg_printf(connection.get(), "GET %s HTTP/1.0\r\n\r\n", path.c_str()) <= 0 ||
      mg_get_response(connection.get(), text.data(), text.size(), kTimeoutMilliseconds) < 0) {
    throw Error(Error::Code::kPrecondition, "no server answers at http://{}{}", address.text(),
                path);
  }
  const int status = mg_get_response_info(connection.get())->status_code;
  const int size = mg_read(connection.get(), text.data(), text.size());
  return {status, std::string(text.data(), std::max(size, 0))};
}

}  // namespace throng::ops
