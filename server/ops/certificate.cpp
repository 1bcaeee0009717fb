#include "server/ops/certificate.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <array>
#include <cstdint>
#include <memory>
#include <utility>

#include "server/base/error.h"
#include "server/base/log.h"
#include "server/base/text_decoding.h"
#include "server/ops/small_file.h"

namespace throng::ops {
namespace {

namespace fs = std::filesystem;

constexpr int kDaysOfWarning = 30;

template <auto Free>
struct Freed {
  void operator()(auto* object) const { Free(object); }
};
using Bio = std::unique_ptr<BIO, Freed<BIO_free>>;
using Certificate = std::unique_ptr<X509, Freed<X509_free>>;
using Extension = std::unique_ptr<X509_EXTENSION, Freed<X509_EXTENSION_free>>;
using IpAddress = std::unique_ptr<ASN1_OCTET_STRING, Freed<ASN1_OCTET_STRING_free>>;
using Key = std::unique_ptr<EVP_PKEY, Freed<EVP_PKEY_free>>;
using TlsContext = std::unique_ptr<SSL_CTX, Freed<SSL_CTX_free>>;

std::string LastReason() {
  const char* const reason = ERR_reason_error_string(ERR_peek_last_error());
  return reason != nullptr ? reason : "no reason given";
}

void Require(bool success) {
  if (!success) throw Error(Error::Code::kPrecondition, "OpenSSL failed: {}", LastReason());
}

// What an OpenSSL function writes to the stream that it is given.
std::string Written(const auto& write) {
  const Bio stream(BIO_new(BIO_s_mem()));
  Require(stream && write(stream.get()) > 0);
  char* text = nullptr;
  const auto size = static_cast<std::size_t>(BIO_get_mem_data(stream.get(), &text));
  return {text, size};
}

std::string Pem(const Certificate& certificate) {
  return Written([&](BIO* out) { return PEM_write_bio_X509(out, certificate.get()); });
}

std::string Pem(const Key& key) {
  return Written([&](BIO* out) {
    return PEM_write_bio_PrivateKey(out, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
  });
}

std::string Printed(const ASN1_TIME* time) {
  return Written([&](BIO* out) { return ASN1_TIME_print_ex(out, time, ASN1_DTFLGS_ISO8601); });
}

Bio OpenPem(const fs::path& path, const char* what, const char* tool) {
  const std::string bytes = ReadSmallFile(path, what);
  // DER opens with the tag of a sequence, and is never valid text.
  if (bytes.starts_with('\x30') && bytes.find("-----BEGIN") == std::string::npos) {
    throw Invalid("the {} {} is not PEM; if it is DER, convert it with `openssl {} -inform der`",
                  what, path.string(), tool);
  }
  const std::string text = DecodeText(bytes, path.string());
  Bio stream(BIO_new(BIO_s_mem()));
  Require(stream && BIO_write(stream.get(), text.data(), static_cast<int>(text.size())) >= 0);
  BIO_set_mem_eof_return(stream.get(), 0);
  return stream;
}

std::vector<Certificate> ReadChain(const fs::path& path) {
  const Bio stream = OpenPem(path, "certificate", "x509");
  std::vector<Certificate> chain;
  while (Certificate next{PEM_read_bio_X509(stream.get(), nullptr, nullptr, nullptr)}) {
    chain.push_back(std::move(next));
  }
  if (ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE) {
    throw Invalid("the certificate {} is damaged: {}", path.string(), LastReason());
  }
  if (chain.empty()) {
    throw Invalid("{} has no BEGIN CERTIFICATE line; are --tls-cert and --tls-key swapped?",
                  path.string());
  }
  return chain;
}

Key ReadKey(const fs::path& path) {
  const Bio stream = OpenPem(path, "key", "pkey");
  bool locked = false;
  // OpenSSL's own callback would wait for a passphrase on the terminal.
  const auto note_lock = [](char*, int, int, void* flag) {
    *static_cast<bool*>(flag) = true;
    return -1;
  };
  Key key(PEM_read_bio_PrivateKey(stream.get(), nullptr, note_lock, &locked));
  if (key) return key;
  if (locked) {
    throw Invalid("the key {} has a passphrase; write it without one by `openssl pkey`",
                  path.string());
  }
  throw Invalid("{} holds no whole private key in PEM form", path.string());
}

void CheckDates(const X509* certificate, const fs::path& path) {
  const ASN1_TIME* const start = X509_get0_notBefore(certificate);
  const ASN1_TIME* const end = X509_get0_notAfter(certificate);
  if (X509_cmp_current_time(start) > 0) {
    throw Invalid("the certificate {} is not valid until {}; is this machine's clock right?",
                  path.string(), Printed(start));
  }
  if (X509_cmp_current_time(end) < 0) {
    throw Invalid("the certificate {} expired at {}; `throng-server credentials` makes a new one",
                  path.string(), Printed(end));
  }
  int days = 0;
  int seconds = 0;
  if (ASN1_TIME_diff(&days, &seconds, nullptr, end) == 1 && days < kDaysOfWarning) {
    log::Warning("the certificate {} expires at {}", path.string(), Printed(end));
  }
}

void AddExtension(X509* certificate, int id, const std::string& value) {
  X509V3_CTX context{};
  X509V3_set_ctx(&context, certificate, certificate, nullptr, nullptr, 0);
  const Extension extension(X509V3_EXT_conf_nid(nullptr, &context, id, value.c_str()));
  Require(extension && X509_add_ext(certificate, extension.get(), -1) == 1);
}

std::string AlternativeNames(const std::vector<std::string>& hosts) {
  std::vector<std::string> names;
  names.reserve(hosts.size());
  for (const std::string& host : hosts) {
    names.push_back((IpAddress(a2i_IPADDRESS(host.c_str())) ? "IP:" : "DNS:") + host);
  }
  return fmt::format("{}", fmt::join(names, ","));
}

}  // namespace

KeyPair ReadKeyPair(const fs::path& certificate, const fs::path& key) {
  const std::vector<Certificate> chain = ReadChain(certificate);
  const Key private_key = ReadKey(key);
  X509* const own = chain.front().get();
  if (X509_check_private_key(own, private_key.get()) != 1) {
    throw Invalid("the key {} does not belong to the first certificate in {}", key.string(),
                  certificate.string());
  }
  const TlsContext context(SSL_CTX_new(TLS_server_method()));
  Require(context != nullptr);
  if (SSL_CTX_use_certificate(context.get(), own) != 1) {
    throw Invalid("the certificate {} is unfit for TLS: {}", certificate.string(), LastReason());
  }
  CheckDates(own, certificate);

  KeyPair pair{.key = Pem(private_key)};
  for (const Certificate& link : chain) pair.certificate += Pem(link);
  // gRPC would take what is left in this thread's queue for errors of its own.
  ERR_clear_error();
  return pair;
}

KeyPair MakeKeyPair(const std::vector<std::string>& hosts, int days) {
  const Key key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  const Certificate certificate(X509_new());
  Require(key && certificate);
  X509* const made = certificate.get();

  // Clients look a trusted certificate up by its subject, so no two may share one.
  std::uint64_t serial = 0;
  Require(RAND_bytes(reinterpret_cast<unsigned char*>(&serial), sizeof serial) == 1);
  const std::string subject = fmt::format("Throng server {:016x}", serial);
  X509_NAME* const name = X509_get_subject_name(made);
  Require(X509_NAME_add_entry_by_NID(name, NID_commonName, MBSTRING_ASC,
                                     reinterpret_cast<const unsigned char*>(subject.c_str()), -1,
                                     -1, 0) == 1);
  Require(X509_set_issuer_name(made, name) == 1);
  Require(X509_set_version(made, X509_VERSION_3) == 1);
  Require(ASN1_INTEGER_set_uint64(X509_get_serialNumber(made), serial) == 1);
  Require(X509_set_pubkey(made, key.get()) == 1);
  // From yesterday, for clients whose clocks are behind.
  Require(X509_time_adj_ex(X509_getm_notBefore(made), -1, 0, nullptr) != nullptr);
  Require(X509_time_adj_ex(X509_getm_notAfter(made), days, 0, nullptr) != nullptr);
  AddExtension(made, NID_subject_alt_name, AlternativeNames(hosts));
  AddExtension(made, NID_basic_constraints, "critical,CA:FALSE");
  AddExtension(made, NID_ext_key_usage, "serverAuth");
  AddExtension(made, NID_subject_key_identifier, "hash");
  Require(X509_sign(made, key.get(), EVP_sha256()) > 0);
  return {.certificate = Pem(certificate), .key = Pem(key)};
}

std::string MakeSecret() {
  std::array<unsigned char, 32> bytes{};
  Require(RAND_priv_bytes(bytes.data(), bytes.size()) == 1);
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

}  // namespace throng::ops
