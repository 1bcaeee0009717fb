#pragma once

#include <memory>
#include <stop_token>
#include <string>

#include "client/gateway/settings.h"
#include "client/gateway/upstream.h"
#include "client/lib/calls/warning.h"

namespace throng::gateway {

// Serves the browser viewer, and makes its calls for it.
class Gateway {
 public:
  // Begins to listen. Throws InputError for settings that are wrong or unsafe, and
  // std::runtime_error if it cannot have the port.
  Gateway(const Settings& settings, const client::Warn& warn);
  ~Gateway();

  // HOST:PORT, where it listens.
  std::string address() const;
  // The page's address, with the owner's token unless the user gave that.
  std::string link() const;
  bool link_has_token() const;

  // Serves on this thread until a stop is requested, and then closes every connection and the port.
  void Serve(const Upstream& upstream, const std::stop_token& stop);

 private:
  // Keeps Asio out of this header.
  struct Parts;

  std::unique_ptr<Parts> parts_;
};

}  // namespace throng::gateway
