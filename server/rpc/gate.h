#pragma once

#include <grpcpp/support/status.h>

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "server/access/accounts.h"
#include "server/access/socket_owner.h"
#include "server/rpc/server_options.h"

namespace grpc {
class CallbackServerContext;
class ContextAllocator;
}  // namespace grpc

namespace throng::rpc {

enum class Rights { kNone, kWatch, kChange };

// The one place where callers are checked: by their token if the server starts with tokens, and
// otherwise by their account on this machine. Any thread may use it.
class Gate {
 public:
  // Throws Error for a group that does not exist.
  explicit Gate(const ServerOptions& options);

  // The server must be built with this, which tells the gate when a call is over.
  std::unique_ptr<grpc::ContextAllocator> MakeCallWatcher();
  // The server's HOST:PORT, with the real port.
  void SetAddress(const std::string& address);

  // OK, or why the call may not go on.
  grpc::Status Admit(grpc::CallbackServerContext& call, Rights needed);
  // Of a call that was admitted.
  Rights RightsOf(grpc::CallbackServerContext& call) const;
  // OK, or why a token with these rights may not go on.
  static grpc::Status Check(Rights held, Rights needed);

  // Ends the calls whose token is gone, or may do less than it could. With none, nobody gets in.
  void ReplaceTokens(const std::vector<Token>& tokens);

 private:
  class CallWatcher;

  // Digests have one length, so comparing them tells nothing even of a token's length.
  using Digest = std::array<unsigned char, 32>;

  struct Key {
    Digest digest;
    Rights rights;
  };

  Rights RightsOf(const Digest& token) const;
  grpc::Status AdmitAccount(const std::string& peer) const;

  const bool needs_token_;
  // Nothing if accounts do not matter.
  std::optional<Accounts> accounts_;
  mutable std::mutex mutex_;
  std::vector<SocketAddress> addresses_;
  std::vector<Key> keys_;
  // The calls under way, with what they were admitted by.
  std::map<grpc::CallbackServerContext*, Key> calls_;
};

}  // namespace throng::rpc
