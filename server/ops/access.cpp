#include "server/ops/access.h"

#include <algorithm>
#include <filesystem>
#include <string>
#include <tuple>
#include <utility>

#include "server/access/accounts.h"
#include "server/base/error.h"
#include "server/base/log.h"
#include "server/ops/certificate.h"
#include "server/ops/credentials.h"
#include "server/ops/tokens.h"

namespace throng::ops {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kShortestSafeToken = 16;

void CheckExposure(const Address& listen, const AccessSettings& access, bool allow_anonymous) {
  if (listen.loopback()) return;
  const bool needs_tls = access.tls_cert.empty() && !access.allow_plaintext;
  const bool needs_token = access.token_file.empty() && !allow_anonymous;
  if (needs_tls || needs_token) {
    const auto those_needed = [&](std::string tls, const std::string& token) {
      if (needs_tls && needs_token) return tls + " and " + token;
      return needs_tls ? tls : token;
    };
    throw Invalid(
        "{} is beyond loopback, so it needs {}. Run `throng-server credentials DIR --host NAME` "
        "and add --credentials-dir DIR; or, on a network that you trust, add {}",
        listen.text(), those_needed("TLS (--tls-cert, --tls-key)", "a token (--token-file)"),
        those_needed("--allow-plaintext", "--allow-anonymous"));
  }
  if (access.tls_cert.empty()) log::Warning("calls and tokens cross the network unencrypted");
  if (access.token_file.empty()) log::Warning("anyone who reaches the port can do anything");
}

void WarnIfPublic(const fs::path& secret) {
  std::error_code error;
  const fs::file_status status = fs::status(secret, error);
  if (fs::is_regular_file(status) &&
      (status.permissions() & fs::perms::others_read) != fs::perms::none) {
    log::Warning("every user of this machine may read {}; run chmod 600 on it", secret.string());
  }
}

}  // namespace

AccessSettings WithFolderFiles(AccessSettings access) {
  const fs::path& folder = access.credentials_dir;
  if (folder.empty()) return access;
  if (access.token_file.empty()) access.token_file = folder / kTokenFile;
  if (access.tls_cert.empty()) access.tls_cert = folder / kCertificateFile;
  if (access.tls_key.empty()) access.tls_key = folder / kKeyFile;
  std::error_code error;
  if (access.token_file == folder / kTokenFile && !fs::exists(access.token_file, error) && !error) {
    throw Invalid(
        "{0} holds no credentials; make them with `throng-server credentials {0} --host NAME`",
        folder.string());
  }
  return access;
}

std::vector<rpc::Token> ReadTokens(const fs::path& path) {
  std::vector<rpc::Token> tokens = ReadTokenFile(path);
  WarnIfPublic(path);
  const auto is_short = [](const rpc::Token& it) { return it.secret.size() < kShortestSafeToken; };
  if (std::ranges::any_of(tokens, is_short)) {
    log::Warning("a token in {} has under {} characters, so it could be guessed", path.string(),
                 kShortestSafeToken);
  }
  return tokens;
}

rpc::ServerOptions SecuredOptions(const Settings& settings) {
  const AccessSettings access = WithFolderFiles(settings.access);
  if (access.tls_cert.empty() != access.tls_key.empty()) {
    throw Invalid("TLS needs both --tls-cert and --tls-key, but {} is missing",
                  access.tls_key.empty() ? "--tls-key" : "--tls-cert");
  }
  CheckExposure(settings.listen, access, settings.server.allow_anonymous);

  rpc::ServerOptions options = settings.server;
  options.address = settings.listen.text();
  if (!access.token_file.empty()) {
    options.tokens = ReadTokens(access.token_file);
    if (options.tokens.empty()) {
      throw Invalid("the token file {} holds no token; `throng-server credentials` makes some",
                    access.token_file.string());
    }
  } else if (!options.allow_anonymous) {
    // So that `check` reports a group that does not exist.
    std::ignore = rpc::Accounts(options.group);
  }
  if (!access.tls_cert.empty()) {
    KeyPair pair = ReadKeyPair(access.tls_cert, access.tls_key);
    options.tls_certificate = std::move(pair.certificate);
    options.tls_key = std::move(pair.key);
  }
  WarnIfPublic(access.tls_key);
  return options;
}

}  // namespace throng::ops
