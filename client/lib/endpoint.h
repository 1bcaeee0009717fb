#pragma once

#include <optional>
#include <string>

#include "client/lib/address.h"
#include "client/lib/warning.h"

namespace throng::client {

// A server, and what it takes to be let in.
struct Endpoint {
  // In one of the forms of Address.
  std::string address = kDefaultAddress;
  // Sent with every call, unless it is empty.
  std::string token;
  // A PEM file of the certificates to trust, which implies TLS. Without one, tls:// trusts the
  // system's.
  std::string ca_file;
};

// The options --token-file and --tls-ca.
struct AccessOptions {
  std::optional<std::string> token_file;
  std::optional<std::string> ca_file;
};

// $THRONG_SERVER, if it is set. Throws InputError unless it is an address.
std::optional<std::string> AddressFromEnvironment();

// Takes what the options leave out from $THRONG_TOKEN and $THRONG_CA. A token file gives its first
// token. Warns if that would cross a network unencrypted. Throws InputError.
Endpoint MakeEndpoint(const std::string& address, const AccessOptions& options, const Warn& warn);

}  // namespace throng::client
