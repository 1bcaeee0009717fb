#pragma once

#include <optional>
#include <string>

#include "client/gateway/authority.h"
#include "client/gateway/certificate.h"

namespace throng::gateway {

// The names under which browsers may know the gateway. Any web page can make a browser call it, and
// can even have its own name lead here. The headers Origin and Host give those two away.
class Site {
 public:
  // The certificate may be null, and must outlive this object. Throws InputError for a bad URL.
  Site(Authority listening, const std::optional<std::string>& public_url,
       const Certificate* certificate);

  // Where the page is.
  const std::string& url() const { return url_; }

  bool AcceptsHost(const std::string& host) const;
  // Whether a request to that host comes from the gateway's own page.
  bool AcceptsOrigin(const std::string& origin, const std::string& host) const;

 private:
  void ReadPublicUrl(const std::string& url);
  std::string OwnOrigin(const std::string& authority) const;

  const Certificate* certificate_;
  bool on_loopback_;
  // With a name that others can use, where it listens on every address.
  Authority own_;
  std::optional<std::string> public_host_;
  std::optional<std::string> public_origin_;
  std::string url_;
};

}  // namespace throng::gateway
