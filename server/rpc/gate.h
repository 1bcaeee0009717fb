#pragma once

#include <grpcpp/support/status.h>

#include <array>
#include <vector>

#include "server/rpc/server.h"

namespace grpc {
class CallbackServerContext;
}

namespace throng::rpc {

enum class Rights { kNone, kWatch, kChange };

// The one place where tokens are checked.
class Gate {
 public:
  // With no tokens, everyone has every right.
  explicit Gate(const std::vector<Token>& tokens);

  Rights RightsOf(const grpc::CallbackServerContext& context) const;

  // OK, or why a caller with these rights may not go on.
  static grpc::Status Check(Rights held, Rights needed);

 private:
  // Digests have one length, so comparing them tells nothing even of a token's length.
  using Digest = std::array<unsigned char, 32>;

  struct Key {
    Digest digest;
    Rights rights;
  };

  std::vector<Key> keys_;
};

}  // namespace throng::rpc
