#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace throng::ops {

// PEM text.
struct KeyPair {
  std::string certificate;
  std::string key;
};

// Reads a certificate with its chain, and its key. Throws an Error that says why a client could not
// use them, where gRPC would only fail to listen, or fail each handshake. Logs a near expiry.
KeyPair ReadKeyPair(const std::filesystem::path& certificate, const std::filesystem::path& key);

// Makes a P-256 key, and a self-signed certificate for these DNS names and IP addresses. It cannot
// sign others, so a client that trusts it trusts only this server.
KeyPair MakeKeyPair(const std::vector<std::string>& hosts, int days);

// 256 random bits, in hexadecimal.
std::string MakeSecret();

}  // namespace throng::ops
