#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace throng::ops {

// The files of a credentials folder.
inline constexpr const char* kCertificateFile = "cert.pem";
inline constexpr const char* kKeyFile = "key.pem";
inline constexpr const char* kTokenFile = "tokens";

struct CredentialsRequest {
  std::filesystem::path folder;
  // The names and addresses that clients will use. With none, it is this machine's name.
  std::vector<std::string> hosts;
  int days = 1825;
};

// Writes a certificate, its key and two tokens, and prints how to use them. It writes all three
// files or none, and throws Error sooner than replace one.
void MakeCredentials(const CredentialsRequest& request);

}  // namespace throng::ops
