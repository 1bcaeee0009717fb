#pragma once

#include <memory>
#include <string>

namespace grpc {
class ServerCredentials;
}

namespace throng::rpc {

// A server's certificate and key, which can be replaced while it runs.
//
// gRPC takes new ones only from a file that it watches. That file is in memory, and not the user's,
// so that gRPC never sees a pair that is half written or has not been checked.
class TlsIdentity {
 public:
  // PEM text. Throws Error.
  TlsIdentity(const std::string& certificate, const std::string& key);
  TlsIdentity(const TlsIdentity&) = delete;
  ~TlsIdentity();

  // They must not outlive this object.
  std::shared_ptr<grpc::ServerCredentials> MakeCredentials() const;
  // New connections get it within a second or so. Those that are open go on. Throws Error.
  void Replace(const std::string& certificate, const std::string& key) const;

 private:
  int descriptor_;
};

}  // namespace throng::rpc
