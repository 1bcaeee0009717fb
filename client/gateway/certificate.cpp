#include "client/gateway/certificate.h"

#include <fmt/format.h>
#include <openssl/x509v3.h>

#include <cstddef>
#include <utility>

#include "client/lib/files/input_error.h"
#include "client/lib/files/input_file.h"
#include "client/lib/files/paths.h"

namespace throng::gateway {
namespace {

constexpr std::size_t kLargestPemFile = 1 << 20;
constexpr std::chrono::seconds kTimeBetweenLooks(1);

std::string ReadPem(const std::string& file) {
  const std::string path = client::WithHome(file);
  // A pipe could not be read again, and would hold up every connection.
  client::RefuseSpecialFile(path);
  return client::InputFile(path).ReadAll(kLargestPemFile);
}

X509* LeafOf(asio::ssl::context& context) {
  return SSL_CTX_get0_certificate(context.native_handle());
}

}  // namespace

Certificate::Certificate(std::string chain_file, std::string key_file, client::Warn warn)
    : chain_file_(std::move(chain_file)), key_file_(std::move(key_file)), warn_(std::move(warn)) {
  LoadIfChanged();
}

asio::ssl::context& Certificate::Renewed() {
  if (std::chrono::steady_clock::now() < last_look_ + kTimeBetweenLooks) return *context_;
  try {
    LoadIfChanged();
    complaint_.clear();
  } catch (const client::InputError& error) {
    if (std::exchange(complaint_, error.what()) != error.what()) {
      warn_(complaint_ + "; keeping the earlier certificate");
    }
  }
  return *context_;
}

bool Certificate::Covers(const std::string& host) const {
  return X509_check_host(LeafOf(*context_), host.data(), host.size(), 0, nullptr) == 1;
}

std::optional<std::string> Certificate::FirstName() const {
  const std::unique_ptr<GENERAL_NAMES, decltype(&GENERAL_NAMES_free)> names(
      static_cast<GENERAL_NAMES*>(
          X509_get_ext_d2i(LeafOf(*context_), NID_subject_alt_name, nullptr, nullptr)),
      GENERAL_NAMES_free);
  for (int i = 0; i < sk_GENERAL_NAME_num(names.get()); ++i) {
    const GENERAL_NAME& entry = *sk_GENERAL_NAME_value(names.get(), i);
    if (entry.type != GEN_DNS) continue;
    const unsigned char* const text = ASN1_STRING_get0_data(entry.d.dNSName);
    std::string name(text, text + ASN1_STRING_length(entry.d.dNSName));
    if (!name.starts_with('*') && name != "localhost") return name;
  }
  return std::nullopt;
}

void Certificate::LoadIfChanged() {
  last_look_ = std::chrono::steady_clock::now();
  const std::string chain = ReadPem(chain_file_);
  const std::string key = ReadPem(key_file_);
  if (context_ && chain + key == contents_) return;

  auto fresh = std::make_unique<asio::ssl::context>(asio::ssl::context::tls_server);
  SSL_CTX_set_min_proto_version(fresh->native_handle(), TLS1_2_VERSION);
  // OpenSSL would ask for a passphrase on the terminal.
  fresh->set_password_callback([](std::size_t, auto) { return std::string(); });
  ErrorCode error;
  fresh->use_certificate_chain(asio::buffer(chain), error);
  if (error) {
    throw client::InputError(
        fmt::format("{} holds no usable certificate in PEM form", chain_file_));
  }
  if (X509_cmp_current_time(X509_get0_notAfter(LeafOf(*fresh))) < 0) {
    throw client::InputError(fmt::format("the certificate in {} has expired", chain_file_));
  }
  fresh->use_private_key(asio::buffer(key), asio::ssl::context::pem, error);
  if (error || SSL_CTX_check_private_key(fresh->native_handle()) != 1) {
    throw client::InputError(fmt::format(
        "{} does not hold the key of {}, as PEM without a passphrase", key_file_, chain_file_));
  }
  context_ = std::move(fresh);
  contents_ = chain + key;
}

}  // namespace throng::gateway
