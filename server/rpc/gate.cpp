#include "server/rpc/gate.h"

#include <grpc/grpc.h>
#include <grpcpp/server_context.h>
#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <algorithm>
#include <string_view>

#include "server/base/counters.h"
#include "server/base/strings.h"

namespace throng::rpc {
namespace {

using Context = grpc::CallbackServerContext;

std::array<unsigned char, SHA256_DIGEST_LENGTH> DigestOf(std::string_view secret) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(secret.data()), secret.size(), digest.data());
  return digest;
}

// Empty if the call has none.
std::string_view TokenOf(const Context& call) {
  const auto header = call.client_metadata().find("authorization");
  if (header == call.client_metadata().end()) return {};
  const std::string_view value(header->second.data(), header->second.size());
  constexpr std::string_view kScheme = "bearer ";
  if (Lowered(value.substr(0, kScheme.size())) != kScheme) return {};
  return Trimmed(value.substr(kScheme.size()));
}

// Unlike TryCancel, it tells the client why. The call's reactor sees an ordinary cancellation.
void Revoke(Context& call, Rights left) {
  const bool gone = left == Rights::kNone;
  grpc_call_cancel_with_status(
      call.c_call(), gone ? GRPC_STATUS_UNAUTHENTICATED : GRPC_STATUS_PERMISSION_DENIED,
      gone ? "this token has been revoked" : "this token may now only watch", nullptr);
}

}  // namespace

// It allocates nothing, so gRPC makes the contexts itself, but still reports the end of each.
class Gate::CallWatcher : public grpc::ContextAllocator {
 public:
  explicit CallWatcher(Gate& gate) : gate_(gate) {}

  using ContextAllocator::Release;
  void Release(Context* call) override {
    const std::scoped_lock lock(gate_.mutex_);
    gate_.calls_.erase(call);
  }

 private:
  Gate& gate_;
};

Gate::Gate(const ServerOptions& options) : needs_token_(!options.tokens.empty()) {
  if (!needs_token_ && !options.allow_anonymous) accounts_.emplace(options.group);
  ReplaceTokens(options.tokens);
}

std::unique_ptr<grpc::ContextAllocator> Gate::MakeCallWatcher() {
  return std::make_unique<CallWatcher>(*this);
}

void Gate::SetAddress(const std::string& address) {
  std::vector<SocketAddress> addresses = AddressesOf(address);
  const std::scoped_lock lock(mutex_);
  addresses_ = std::move(addresses);
}

grpc::Status Gate::Admit(Context& call, Rights needed) {
  if (!needs_token_) return accounts_ ? AdmitAccount(call.peer()) : grpc::Status::OK;
  const Digest token = DigestOf(TokenOf(call));
  const std::scoped_lock lock(mutex_);
  const Rights held = RightsOf(token);
  if (held >= needed) calls_[&call] = {token, held};
  return Check(held, needed);
}

grpc::Status Gate::AdmitAccount(const std::string& peer) const {
  std::unique_lock lock(mutex_);
  const std::vector<SocketAddress> addresses = addresses_;
  lock.unlock();
  // A client that waits for a restart can be this quick.
  if (addresses.empty()) return {grpc::UNAVAILABLE, "the server is still starting"};

  const std::optional<SocketAddress> client = ParsePeer(peer);
  std::optional<uid_t> account;
  for (const SocketAddress& server : addresses) {
    if (client && !account) account = SocketOwner(*client, server);
  }
  const std::string refusal = accounts_->WhyRefused(account);
  if (refusal.empty()) return grpc::Status::OK;
  ++counters.calls_denied;
  return {grpc::PERMISSION_DENIED, refusal};
}

Rights Gate::RightsOf(Context& call) const {
  if (!needs_token_) return Rights::kChange;
  const std::scoped_lock lock(mutex_);
  return calls_.at(&call).rights;
}

Rights Gate::RightsOf(const Digest& token) const {
  Rights rights = Rights::kNone;
  for (const Key& key : keys_) {
    const bool equal = CRYPTO_memcmp(key.digest.data(), token.data(), token.size()) == 0;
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

void Gate::ReplaceTokens(const std::vector<Token>& tokens) {
  const std::scoped_lock lock(mutex_);
  keys_.clear();
  for (const Token& token : tokens) {
    keys_.push_back({DigestOf(token.secret), token.watch_only ? Rights::kWatch : Rights::kChange});
  }
  for (const auto& [call, key] : calls_) {
    if (const Rights left = RightsOf(key.digest); left < key.rights) Revoke(*call, left);
  }
}

}  // namespace throng::rpc
