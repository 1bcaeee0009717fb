#include "server/rpc/gate.h"

#include <grpcpp/server_context.h>
#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <algorithm>
#include <string_view>

#include "server/base/counters.h"
#include "server/model/text.h"

namespace throng::rpc {
namespace {

std::array<unsigned char, SHA256_DIGEST_LENGTH> DigestOf(std::string_view secret) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(secret.data()), secret.size(), digest.data());
  return digest;
}

}  // namespace

Gate::Gate(const std::vector<Token>& tokens) {
  for (const Token& token : tokens) {
    keys_.push_back({DigestOf(token.secret), token.watch_only ? Rights::kWatch : Rights::kChange});
  }
}

Rights Gate::RightsOf(const grpc::CallbackServerContext& context) const {
  if (keys_.empty()) return Rights::kChange;
  const auto header = context.client_metadata().find("authorization");
  if (header == context.client_metadata().end()) return Rights::kNone;
  const std::string_view value(header->second.data(), header->second.size());
  constexpr std::string_view kScheme = "bearer ";
  if (model::Lowered(value.substr(0, kScheme.size())) != kScheme) return Rights::kNone;

  const Digest given = DigestOf(model::Trimmed(value.substr(kScheme.size())));
  Rights rights = Rights::kNone;
  for (const Key& key : keys_) {
    const bool equal = CRYPTO_memcmp(key.digest.data(), given.data(), given.size()) == 0;
    rights = std::max(rights, equal ? key.rights : Rights::kNone);
  }
  return rights;
}

grpc::Status Gate::Check(Rights held, Rights needed) {
  if (held >= needed) return grpc::Status::OK;
  ++counters.calls_denied;
  if (held == Rights::kNone) {
    return {grpc::UNAUTHENTICATED, "this server needs a valid token, and the call has none"};
  }
  return {grpc::PERMISSION_DENIED,
          "this token may only watch, and the call would change something"};
}

}  // namespace throng::rpc
