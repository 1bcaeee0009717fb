#include "server/access/tls_identity.h"

#include <fcntl.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/security/tls_certificate_provider.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "server/base/error.h"

namespace throng::rpc {
namespace {

constexpr unsigned kSecondsBetweenReads = 1;

int MemoryFile(const std::string& text) {
  const int file = memfd_create("tls", MFD_CLOEXEC);
  // A short write sets no error of its own.
  if (file >= 0) errno = EFBIG;
  if (file >= 0 && write(file, text.data(), text.size()) == std::ssize(text)) return file;
  const int cause = errno;
  if (file >= 0) close(file);
  throw Error(Error::Code::kPrecondition, "cannot hold the certificate in memory: {}",
              std::strerror(cause));
}

}  // namespace

TlsIdentity::TlsIdentity(const std::string& certificate, const std::string& key)
    : descriptor_(MemoryFile(certificate + key)) {}

TlsIdentity::~TlsIdentity() { close(descriptor_); }

std::shared_ptr<grpc::ServerCredentials> TlsIdentity::MakeCredentials() const {
  namespace tls = grpc::experimental;
  const std::string path = fmt::format("/proc/self/fd/{}", descriptor_);
  // Debian's gRPC lacks the calls that replace these two.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  tls::TlsServerCredentialsOptions options(
      std::make_shared<tls::FileWatcherCertificateProvider>(path, path, kSecondsBetweenReads));
  options.watch_identity_key_cert_pairs();
#pragma GCC diagnostic pop
  return tls::TlsServerCredentials(options);
}

void TlsIdentity::Replace(const std::string& certificate, const std::string& key) const {
  const int file = MemoryFile(certificate + key);
  dup3(file, descriptor_, O_CLOEXEC);
  close(file);
}

}  // namespace throng::rpc
