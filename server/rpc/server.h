#pragma once

#include <memory>
#include <string>

#include "server/gpu/device.h"

namespace throng::rpc {

// Serves the API on one address, with health checking and reflection, for as long as it lives.
class Server {
 public:
  // `address` is HOST:PORT, where port 0 picks a free one. Throws Error if it cannot listen there.
  Server(const gpu::Device& device, const std::string& address);
  // Ends every call and simulation.
  ~Server();

  // With the real port.
  const std::string& address() const { return address_; }

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
  std::string address_;
};

}  // namespace throng::rpc
