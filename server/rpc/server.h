#pragma once

#include <memory>
#include <string>
#include <vector>

#include "server/base/workers.h"
#include "server/gpu/device.h"
#include "server/rpc/server_options.h"

namespace throng::rpc {

// Serves the API on one address, with health checking and reflection, for as long as it lives.
class Server {
 public:
  // Throws Error if it cannot listen there, or cannot use the data directory.
  Server(const gpu::Device& device, const ServerOptions& options);
  ~Server();

  // Saves the simulations if there is a data directory, and ends every call. Returns false if one
  // could not be saved. The destructor does the same, if need be.
  bool Stop();

  // With the real port.
  const std::string& address() const { return address_; }

  // For a server that started with tokens. Calls under way end if their token has lost a right.
  void ReplaceTokens(const std::vector<Token>& tokens);
  // For a server that started with TLS. Connections that are open go on.
  void ReplaceCertificate(const std::string& certificate, const std::string& key);

  // How long the engine has had work without finishing any. It is near 0 while the engine is idle
  // or advancing, and grows when its thread or the device is stuck. Any thread may ask.
  Seconds stall() const;
  // What the gRPC health service answers. If the process ends while it is unhealthy, the simulation
  // that the device was stuck on is not brought back.
  void SetHealthy(bool healthy);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
  std::string address_;
};

}  // namespace throng::rpc
