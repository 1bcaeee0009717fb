#pragma once

#include <optional>
#include <string>

#include "client/lib/address/address.h"

namespace throng::client {

inline constexpr const char* kAllowUnencryptedTokenVariable = "THRONG_ALLOW_UNENCRYPTED_TOKEN";

// A server, and what it takes to be let in.
struct Endpoint {
  // In one of the forms of Address.
  std::string address = kDefaultAddress;
  // Sent with every call, unless it is empty.
  std::string token;
  // A PEM file of the certificates to trust, which implies TLS. Without one, tls:// trusts the
  // system's.
  std::string ca_file;
  bool allow_unencrypted_token = false;
};

// The options --token-file, --tls-ca and --allow-unencrypted-token.
struct AccessOptions {
  std::optional<std::string> token_file;
  std::optional<std::string> ca_file;
  bool allow_unencrypted_token = false;
};

// $THRONG_SERVER, if it is set. Throws InputError unless it is an address.
std::optional<std::string> AddressFromEnvironment();

// The first token in the file, or else in that environment variable. Empty if there is neither.
// Throws InputError.
std::string ReadToken(const std::optional<std::string>& file, const char* variable);

// Takes what the options leave out from $THRONG_TOKEN and $THRONG_CA. A token file gives its first
// token. Throws InputError.
Endpoint MakeEndpoint(const std::string& address, const AccessOptions& options);

// Throws InputError if the token would leave this machine unencrypted, unless the endpoint or the
// environment allows that.
void RequireSafeToken(const Endpoint& endpoint);

}  // namespace throng::client
