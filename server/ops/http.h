#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "server/ops/address.h"

namespace throng::ops {

struct Page {
  int status = 200;
  std::string body;
  std::string content_type = "text/plain; charset=utf-8";
};

// Serves a few generated pages in plain HTTP, on threads of its own. It never serves a file.
class HttpServer {
 public:
  using Routes = std::map<std::string, std::function<Page()>>;

  // Throws Error if it cannot listen there.
  HttpServer(const Address& address, Routes routes);
  HttpServer(const HttpServer&) = delete;
  ~HttpServer();

  // With the real port.
  const Address& address() const { return address_; }

 private:
  class Listener;

  Address address_;
  std::unique_ptr<Listener> listener_;
};

// Gets a short page from the server on this machine that listens at the address. Throws Error if
// none answers.
Page GetPage(const Address& address, const std::string& path);

}  // namespace throng::ops
