#include "client/lib/endpoint.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <sstream>

#include "client/lib/files/input_error.h"
#include "client/lib/files/input_file.h"
#include "client/lib/files/paths.h"
#include "client/lib/files/text_decoding.h"

namespace throng::client {
namespace {

constexpr std::size_t kLargestTokenFile = 1 << 20;

std::string GetVariable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// The first word of the first line that is no comment, so that the server's own file will do. No
// message may quote the text.
std::string FindToken(const std::string& bytes, const std::string& origin) {
  std::istringstream lines(DecodeText(bytes, origin));
  for (std::string line, word; std::getline(lines, line);) {
    if (!(std::istringstream(line) >> word) || word.starts_with('#')) continue;
    if (std::ranges::all_of(word, [](char c) { return c > ' ' && c <= '~'; })) return word;
    throw InputError(fmt::format("the token in {} is not plain ASCII text", origin));
  }
  throw InputError(fmt::format("{} holds no token", origin));
}

}  // namespace

std::string ReadToken(const std::optional<std::string>& file, const char* variable) {
  if (file) return FindToken(InputFile(WithHome(*file)).ReadAll(kLargestTokenFile), *file);
  const std::string value = GetVariable(variable);
  return value.empty() ? "" : FindToken(value, variable);
}

std::optional<std::string> AddressFromEnvironment() {
  std::string address = GetVariable("THRONG_SERVER");
  if (address.empty()) return std::nullopt;
  try {
    Address::Parse(address);
  } catch (const InputError& error) {
    throw InputError(fmt::format("THRONG_SERVER: {}", error.what()));
  }
  return address;
}

Endpoint MakeEndpoint(const std::string& address, const AccessOptions& options) {
  Address::Parse(address);
  return {.address = address,
          .token = ReadToken(options.token_file, "THRONG_TOKEN"),
          .ca_file = WithHome(options.ca_file.value_or(GetVariable("THRONG_CA"))),
          .allow_unencrypted_token = options.allow_unencrypted_token};
}

void RequireSafeToken(const Endpoint& endpoint) {
  const Address parts = Address::Parse(endpoint.address);
  const bool encrypted = parts.scheme != Address::Scheme::kPlain || !endpoint.ca_file.empty();
  const bool allowed =
      endpoint.allow_unencrypted_token || GetVariable(kAllowUnencryptedTokenVariable) == "1";
  if (endpoint.token.empty() || encrypted || parts.IsLoopback() || allowed) return;
  throw InputError(fmt::format(
      "the token would travel to {} unencrypted; use tls:// or ssh://, or on a network that you "
      "trust give --allow-unencrypted-token or set {}=1",
      endpoint.address, kAllowUnencryptedTokenVariable));
}

}  // namespace throng::client
