#include "client/gateway/tokens.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/crypto.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstddef>
#include <set>
#include <span>
#include <stdexcept>
#include <string_view>

#include "client/gateway/settings.h"
#include "client/lib/endpoint.h"
#include "client/lib/files/input_error.h"

namespace throng::gateway {
namespace {

constexpr std::size_t kSecretBytes = 16;
// Whoever has a watch-only token can try guesses at the owner's on a machine of their own.
constexpr std::size_t kShortestToken = 2 * kSecretBytes;
constexpr std::size_t kFewestDifferentCharacters = 8;
constexpr std::size_t kLongestToken = 4096;
constexpr std::size_t kLongestSimulationName = 64;

std::string InHex(std::span<const unsigned char> bytes) {
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

bool IsAlphanumericOr(std::string_view text, std::string_view punctuation) {
  return std::ranges::all_of(text, [&](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           punctuation.find(c) != std::string_view::npos;
  });
}

std::string MakeRandomToken() {
  std::array<unsigned char, kSecretBytes> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1) {
    throw std::runtime_error("the system gives no random numbers for a token");
  }
  return InHex(bytes);
}

void RequireFitToken(const std::string& token, const std::string& origin) {
  const auto refuse = [&](const std::string& fault) {
    throw client::InputError(
        fmt::format("the token in {} {}; make one with `openssl rand -hex 16`", origin, fault));
  };
  if (token.size() < kShortestToken || token.size() > kLongestToken) {
    refuse(fmt::format("must have {} to {} characters", kShortestToken, kLongestToken));
  }
  if (std::set(token.begin(), token.end()).size() < kFewestDifferentCharacters) {
    refuse("is so repetitive that it could be guessed");
  }
  if (!IsAlphanumericOr(token, "._~-")) refuse("may hold only letters, digits and . _ ~ -");
}

}  // namespace

Tokens::Tokens(const std::optional<std::string>& file)
    : owner_(client::ReadToken(file, kTokenVariable)), given_(!owner_.empty()) {
  if (given_) {
    RequireFitToken(owner_, file.value_or(kTokenVariable));
  } else {
    owner_ = MakeRandomToken();
  }
}

std::optional<std::string> Tokens::printable() const {
  return given_ ? std::nullopt : std::optional(owner_);
}

std::optional<std::string> Tokens::ForWatching(const std::string& simulation) const {
  if (simulation.empty() || simulation.size() > kLongestSimulationName ||
      !IsAlphanumericOr(simulation, "._-")) {
    return std::nullopt;
  }
  return fmt::format("{}.{}", Sign("watch " + simulation), simulation);
}

std::optional<Pass> Tokens::Check(const std::string& token) const {
  // Signatures are all of one length, so comparing those hides the right token's length too.
  const std::string shown = Sign("compare " + token);
  const auto is = [&](const std::string& right) {
    return CRYPTO_memcmp(shown.data(), Sign("compare " + right).data(), shown.size()) == 0;
  };
  if (is(owner_)) return Pass{.role = Role::kOwner};
  const std::string simulation = token.substr(token.find('.') + 1);
  if (const auto right = ForWatching(simulation); right && is(*right)) {
    return Pass{.role = Role::kAudience, .simulation = simulation};
  }
  return std::nullopt;
}

std::string Tokens::Sign(const std::string& text) const {
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  if (HMAC(EVP_sha256(), owner_.data(), static_cast<int>(owner_.size()),
           reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data(),
           nullptr) == nullptr) {
    throw std::runtime_error("OpenSSL cannot compute HMAC-SHA256");
  }
  return InHex(std::span(digest).first(kSecretBytes));
}

}  // namespace throng::gateway
