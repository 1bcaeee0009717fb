#pragma once

#include <optional>
#include <string>

namespace throng::gateway {

inline constexpr const char* kDefaultListenAddress = "127.0.0.1:7466";
inline constexpr const char* kTokenVariable = "THRONG_WEB_TOKEN";

// The options of `throng web` that concern browsers, as the user wrote them.
struct Settings {
  std::string listen = kDefaultListenAddress;
  std::optional<std::string> public_url;
  std::optional<std::string> token_file;
  std::optional<std::string> tls_cert;
  std::optional<std::string> tls_key;
  bool allow_plaintext = false;
};

}  // namespace throng::gateway
