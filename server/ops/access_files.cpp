#include "server/ops/access_files.h"

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <string>
#include <tuple>
#include <utility>

#include "server/access/accounts.h"
#include "server/base/error.h"
#include "server/base/log.h"
#include "server/base/strings.h"
#include "server/ops/certificate.h"
#include "server/ops/make_credentials.h"
#include "server/ops/small_file.h"

namespace throng::ops {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kShortestSafeToken = 16;
// It must fit in gRPC's 8 KiB of metadata.
constexpr std::size_t kLongestToken = 4096;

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

std::vector<std::string> WordsBeforeComment(const std::string& line) {
  std::vector<std::string> words;
  std::istringstream stream(line);
  for (std::string word; stream >> word && !word.starts_with('#');) words.push_back(word);
  return words;
}

bool IsView(const std::string& word) { return Lowered(word) == "view"; }

rpc::Token ParseToken(const std::vector<std::string>& words, const std::string& place) {
  const std::string& secret = words.front();
  if (IsView(secret)) throw Invalid("{}: `view` must come after a token", place);
  if (words.size() > 2 || (words.size() == 2 && !IsView(words.back()))) {
    throw Invalid("{}: only `view` or a # comment may follow a token, which has no spaces", place);
  }
  if (!std::ranges::all_of(secret, [](unsigned char c) { return std::isgraph(c) != 0; })) {
    throw Invalid("{}: a token may hold only ASCII letters, digits and punctuation", place);
  }
  if (secret.size() > kLongestToken) {
    throw Invalid("{}: a token may have at most {} characters", place, kLongestToken);
  }
  return {.secret = secret, .watch_only = words.size() == 2};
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
  std::vector<rpc::Token> tokens;
  std::istringstream lines(ReadSmallText(path, "token file"));
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    const std::string place = fmt::format("{}:{}", path.string(), ++number);
    const std::vector<std::string> words = WordsBeforeComment(line);
    if (words.empty()) continue;
    rpc::Token token = ParseToken(words, place);
    const auto earlier = std::ranges::find(tokens, token.secret, &rpc::Token::secret);
    if (earlier == tokens.end()) {
      tokens.push_back(std::move(token));
    } else if (earlier->watch_only != token.watch_only) {
      throw Invalid("{}: this token is listed both with and without `view`", place);
    }
  }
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
