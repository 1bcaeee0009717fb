#include "server/ops/access_renewal.h"

#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "server/base/log.h"
#include "server/base/reply.h"
#include "server/ops/access_files.h"
#include "server/ops/certificate.h"

namespace throng::ops {
namespace {

namespace fs = std::filesystem;

OnFailure Keeping(const char* what) {
  return [what](const std::exception& failure) {
    log::Error("keeping the old {}: {}", what, failure.what());
  };
}

}  // namespace

AccessRenewal::WatchedFiles::WatchedFiles(std::vector<fs::path> paths) : paths_(std::move(paths)) {
  // A pipe can be read only once.
  std::error_code error;
  const auto is_file = [&](const fs::path& path) { return fs::is_regular_file(path, error); };
  if (!std::ranges::all_of(paths_, is_file)) paths_.clear();
  seen_ = reported_ = Stamp();
}

bool AccessRenewal::WatchedFiles::Changed() {
  const std::string before = std::exchange(seen_, Stamp());
  return seen_ == before && std::exchange(reported_, seen_) != seen_;
}

std::string AccessRenewal::WatchedFiles::Stamp() const {
  std::string stamp;
  for (const fs::path& path : paths_) {
    struct stat file{};
    stat(path.c_str(), &file);
    stamp += fmt::format("{} {} {} {} {};", file.st_dev, file.st_ino, file.st_size,
                         file.st_ctim.tv_sec, file.st_ctim.tv_nsec);
  }
  return stamp;
}

AccessRenewal::AccessRenewal(const AccessSettings& access)
    : access_(WithFolderFiles(access)),
      tokens_({access_.token_file}),
      key_pair_({access_.tls_cert, access_.tls_key}) {}

void AccessRenewal::Check(rpc::Server& server) {
  if (tokens_.Changed()) {
    Attempt(Keeping("tokens"), [&] {
      const std::vector<rpc::Token> tokens = ReadTokens(access_.token_file);
      server.ReplaceTokens(tokens);
      // Taking out the last token must revoke it, like any other.
      if (tokens.empty()) {
        log::Warning("{} holds no token, so nobody is served", access_.token_file.string());
      }
      log::Write(log::Level::kInfo, "reloaded the tokens",
                 {{"tokens", std::to_string(tokens.size())}});
    });
  }
  if (key_pair_.Changed()) {
    Attempt(Keeping("certificate"), [&] {
      const KeyPair pair = ReadKeyPair(access_.tls_cert, access_.tls_key);
      server.ReplaceCertificate(pair.certificate, pair.key);
      log::Info("reloaded the certificate");
    });
  }
}

}  // namespace throng::ops
