#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "server/base/limits.h"
#include "server/base/workers.h"
#include "server/gpu/device.h"

namespace throng::rpc {

struct Token {
  std::string secret;
  bool watch_only = false;
};

struct ServerOptions {
  // HOST:PORT, where port 0 picks a free one.
  std::string address = "127.0.0.1:7464";
  // PEM text. Both are empty for plaintext.
  std::string tls_certificate;
  std::string tls_key;
  // With any, they alone decide who is served. With none, the caller's account does.
  std::vector<Token> tokens;
  // If not empty, the members of this group are served beside the server's own account.
  std::string group;
  // Whether, without tokens, anyone who reaches the port may do anything.
  bool allow_anonymous = false;
  Limits limits;
  // If not empty, the models in its folders are offered beside the built-in ones.
  std::filesystem::path models_dir;
  // Whether clients and checkpoints may bring models, which are code.
  bool allow_model_upload = false;
  // If not empty, simulations are kept here and come back on start.
  std::filesystem::path data_dir;
  Seconds checkpoint_interval{300};
};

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
