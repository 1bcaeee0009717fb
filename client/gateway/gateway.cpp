#include "client/gateway/gateway.h"

#include <fmt/format.h>

#include <optional>
#include <utility>

#include "client/gateway/authority.h"
#include "client/gateway/call_queue.h"
#include "client/gateway/certificate.h"
#include "client/gateway/http_session.h"
#include "client/gateway/listener.h"
#include "client/gateway/networking.h"
#include "client/gateway/page_files.h"
#include "client/gateway/peer.h"
#include "client/gateway/seats.h"
#include "client/gateway/services.h"
#include "client/gateway/site.h"
#include "client/gateway/tokens.h"
#include "client/lib/files/input_error.h"

namespace throng::gateway {
namespace {

using client::InputError;

std::unique_ptr<Certificate> LoadCertificate(const Settings& settings, const client::Warn& warn) {
  if (!settings.tls_cert && !settings.tls_key) return nullptr;
  if (!settings.tls_cert || !settings.tls_key) {
    throw InputError(fmt::format("TLS needs both --tls-cert and --tls-key, but {} is missing",
                                 settings.tls_cert ? "--tls-key" : "--tls-cert"));
  }
  return std::make_unique<Certificate>(*settings.tls_cert, *settings.tls_key, warn);
}

Authority SafeListenAddress(const Settings& settings, const client::Warn& warn) {
  const std::optional<Authority> address = Authority::Parse(settings.listen);
  if (!address || !address->port) {
    throw InputError(fmt::format("--listen: '{}' is not HOST:PORT such as {}", settings.listen,
                                 kDefaultListenAddress));
  }
  if (address->IsLoopback() || settings.tls_cert) return *address;
  if (!settings.allow_plaintext) {
    throw InputError(fmt::format(
        "{} is beyond loopback, so it needs TLS (--tls-cert, --tls-key); or, behind a proxy that "
        "does TLS or on a network that you trust, add --allow-plaintext",
        settings.listen));
  }
  warn("pictures and tokens cross the network unencrypted");
  return *address;
}

}  // namespace

struct Gateway::Parts {
  Parts(const Settings& settings, const client::Warn& warn)
      : tokens(settings.token_file),
        certificate(LoadCertificate(settings, warn)),
        listener(io, SafeListenAddress(settings, warn)),
        site(listener.address(), settings.public_url, certificate.get()) {}

  // Lets every session and call come to its end.
  void CloseAll() {
    listener.Close();
    seats.EvictAll();
    io.restart();
    io.run();
  }

  Tokens tokens;
  std::unique_ptr<Certificate> certificate;
  Seats seats;
  asio::io_context io;
  Listener listener;
  Site site;
};

Gateway::Gateway(const Settings& settings, const client::Warn& warn)
    : parts_(std::make_unique<Parts>(settings, warn)) {}

Gateway::~Gateway() = default;

std::string Gateway::address() const { return parts_->listener.address().text(); }

std::string Gateway::link() const {
  // A browser sends the fragment to nobody, so it is in no proxy's log.
  const std::optional<std::string> token = parts_->tokens.printable();
  return parts_->site.url() + (token ? "#token=" + *token : "");
}

bool Gateway::link_has_token() const { return parts_->tokens.printable().has_value(); }

void Gateway::Serve(const Upstream& upstream, const std::stop_token& stop) {
  Parts& parts = *parts_;
  const PageFiles files;
  CallQueue queue(parts.io);
  const Services services = {parts.site, files, parts.tokens, upstream, queue};
  parts.listener.Start([&](Tcp::socket socket) {
    asio::ssl::context* const tls = parts.certificate ? &parts.certificate->Renewed() : nullptr;
    ServeHttp(std::make_shared<Peer>(std::move(socket), tls, parts.seats), services);
  });
  try {
    const std::stop_callback on_stop(stop, [&] { parts.io.stop(); });
    parts.io.run();
  } catch (...) {
    parts.CloseAll();
    throw;
  }
  parts.CloseAll();
}

}  // namespace throng::gateway
