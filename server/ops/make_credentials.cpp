#include "server/ops/make_credentials.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstring>
#include <string_view>

#include "server/base/error.h"
#include "server/base/name_lookup.h"
#include "server/base/strings.h"
#include "server/ops/certificate.h"
#include "server/ops/settings.h"

namespace throng::ops {
namespace {

namespace fs = std::filesystem;

struct NewFile {
  fs::path path;
  std::string text;
  mode_t mode = 0600;
};

bool IsIpv6(const std::string& host) {
  in6_addr ignored{};
  return inet_pton(AF_INET6, host.c_str(), &ignored) == 1;
}

std::string CheckedHost(std::string host) {
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  const std::string_view name = std::string_view(host).substr(host.starts_with("*.") ? 2 : 0);
  if (IsIpv6(host) || IsAlphanumericOr(name, ".-_")) return host;
  throw Invalid("--host must be a DNS name or an IP address, with no scheme or port, not {}",
                Quoted(host));
}

std::vector<std::string> HostsFor(std::vector<std::string> hosts) {
  if (hosts.empty()) {
    std::array<char, HOST_NAME_MAX + 1> own{};
    gethostname(own.data(), own.size() - 1);
    hosts.emplace_back(own.data());
  }
  std::ranges::transform(hosts, hosts.begin(), CheckedHost);
  // For tunnels, and for clients on the server's own machine.
  for (const char* local : {"localhost", "127.0.0.1", "::1"}) {
    if (std::ranges::find(hosts, local) == hosts.end()) hosts.emplace_back(local);
  }
  return hosts;
}

Error CannotWrite(const fs::path& path, int number) {
  if (number == EEXIST) {
    return Invalid("{} exists, and clients may rely on it; delete it, or name another folder",
                   path.string());
  }
  return {Error::Code::kPrecondition, "cannot write {}: {}", path.string(), std::strerror(number)};
}

void MakeFolder(const fs::path& folder) {
  std::error_code error;
  if (fs::create_directories(folder, error)) fs::permissions(folder, fs::perms::owner_all, error);
  if (error) throw Invalid("cannot make the folder {}: {}", folder.string(), error.message());
}

void WriteAllOrNone(const std::vector<NewFile>& files) {
  std::vector<fs::path> made;
  for (const auto& [path, text, mode] : files) {
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (file >= 0) {
      made.push_back(path);
      // A short write sets no error of its own.
      errno = ENOSPC;
    }
    const bool written =
        file >= 0 && write(file, text.data(), text.size()) == std::ssize(text) && fsync(file) == 0;
    const int failure = errno;
    if (file >= 0) close(file);
    if (written) continue;
    for (const fs::path& unwanted : made) unlink(unwanted.c_str());
    throw CannotWrite(path, failure);
  }
}

std::string ShellWord(const std::string& text) {
  if (IsAlphanumericOr(text, "/.-_:")) return text;
  std::string quoted;
  for (const char c : text) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return "'" + quoted + "'";
}

void PrintUse(const fs::path& folder, const std::vector<std::string>& hosts,
              const std::string& full, const std::string& watch_only) {
  const std::string& host = *std::ranges::find_if(hosts, [](auto& it) { return it[0] != '*'; });
  const bool ipv6 = IsIpv6(host);
  const std::uint16_t port = Settings().listen.port;
  const std::string server = fmt::format("tls://{}:{}", ipv6 ? "[" + host + "]" : host, port);
  fmt::print(R"(Wrote {certificate}, {key} and {tokens} in {folder}.
The certificate is for {hosts}.

Start the server with them:

  throng-server --listen {listen} --credentials-dir {folder}

Copy {certificate} to the client, but not {key}, and there:

  export THRONG_SERVER={server}
  export THRONG_CA="$PWD/{certificate}"
  export THRONG_TOKEN={full}
  throng-viewer

For someone who may watch but not change anything, the token is

  {watch_only}
)",
             fmt::arg("certificate", kCertificateFile), fmt::arg("key", kKeyFile),
             fmt::arg("tokens", kTokenFile), fmt::arg("folder", ShellWord(folder.string())),
             fmt::arg("hosts", Listed(hosts)),
             fmt::arg("listen", ShellWord(fmt::format("{}:{}", ipv6 ? "[::]" : "0.0.0.0", port))),
             fmt::arg("server", ShellWord(server)), fmt::arg("full", full),
             fmt::arg("watch_only", watch_only));
}

}  // namespace

void MakeCredentials(const CredentialsRequest& request) {
  const std::vector<std::string> hosts = HostsFor(request.hosts);
  const KeyPair pair = MakeKeyPair(hosts, request.days);
  const std::string full = MakeSecret();
  const std::string watch_only = MakeSecret();
  const std::string tokens =
      fmt::format("# One token a line. With `view` after it, it can only watch.\n{}\n{} view\n",
                  full, watch_only);

  MakeFolder(request.folder);
  WriteAllOrNone({{request.folder / kKeyFile, pair.key},
                  {request.folder / kTokenFile, tokens},
                  {request.folder / kCertificateFile, pair.certificate, 0644}});
  PrintUse(fs::absolute(request.folder).lexically_normal(), hosts, full, watch_only);
}

}  // namespace throng::ops
