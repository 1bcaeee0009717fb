#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "client/gateway/networking.h"
#include "client/lib/calls/warning.h"

namespace throng::gateway {

// The gateway's TLS certificate and its key, as their files have them.
class Certificate {
 public:
  // Throws InputError if they are unusable. If they later become so, it warns and keeps the old.
  Certificate(std::string chain_file, std::string key_file, client::Warn warn);

  // For a new connection. It first looks whether the files have changed.
  asio::ssl::context& Renewed();

  bool Covers(const std::string& host) const;
  // The first host name that it is made out to, other than a pattern or localhost.
  std::optional<std::string> FirstName() const;

 private:
  void LoadIfChanged();

  std::string chain_file_;
  std::string key_file_;
  client::Warn warn_;
  std::chrono::steady_clock::time_point last_look_;
  // What the files held when they were last usable, and what has been wrong with them since.
  std::string contents_;
  std::string complaint_;
  std::unique_ptr<asio::ssl::context> context_;
};

}  // namespace throng::gateway
