#pragma once

#include <string>

namespace throng::viewer {

// Where to connect, as the user gave it.
struct Destination {
  bool is_private() const { return address.empty(); }
  std::string title() const { return is_private() ? "the private server" : address; }

  // HOST:PORT, tls://HOST:PORT or ssh://USER@HOST. Empty for a private server.
  std::string address;
  std::string token;
  std::string ca_file;
};

}  // namespace throng::viewer
