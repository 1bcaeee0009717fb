#include "client/gateway/site.h"

#include <fmt/format.h>

#include <regex>
#include <utility>

#include "client/gateway/networking.h"
#include "client/lib/files/input_error.h"

namespace throng::gateway {
namespace {

std::optional<asio::ip::address> AsIpAddress(const std::string& host) {
  ErrorCode error;
  const asio::ip::address address = asio::ip::make_address(host, error);
  return error ? std::nullopt : std::optional(address);
}

}  // namespace

Site::Site(Authority listening, const std::optional<std::string>& public_url,
           const Certificate* certificate)
    : certificate_(certificate), on_loopback_(listening.IsLoopback()), own_(std::move(listening)) {
  if (const auto address = AsIpAddress(own_.host); address && address->is_unspecified()) {
    const auto certified = certificate_ != nullptr ? certificate_->FirstName() : std::nullopt;
    own_.host = LowerCase(certified.value_or(asio::ip::host_name()));
  }
  url_ = OwnOrigin(own_.text()) + '/';
  if (public_url) ReadPublicUrl(*public_url);
}

bool Site::AcceptsHost(const std::string& host) const {
  // The port says nothing, since a tunnel or a container may map another one.
  const std::optional<Authority> named = Authority::Parse(host);
  if (!named) return false;
  if (named->IsLoopback() || named->host == own_.host || named->host == public_host_) return true;
  if (certificate_ != nullptr && certificate_->Covers(named->host)) return true;
  // Unlike a name, an address cannot be made to lead somewhere else.
  return !on_loopback_ && AsIpAddress(named->host);
}

bool Site::AcceptsOrigin(const std::string& origin, const std::string& host) const {
  return origin == public_origin_ || origin == OwnOrigin(LowerCase(host));
}

void Site::ReadPublicUrl(const std::string& url) {
  static const std::regex kForm(R"((https?)://([^/]+)(/[\w.~%@+=:,/-]*)?)", std::regex::icase);
  std::smatch parts;
  auto authority =
      std::regex_match(url, parts, kForm) ? Authority::Parse(parts.str(2)) : std::nullopt;
  if (!authority) {
    throw client::InputError(
        fmt::format("--public-url: '{}' is not http[s]://HOST[:PORT][/PATH]", url));
  }
  const std::string scheme = LowerCase(parts.str(1));
  // Browsers leave the scheme's usual port out.
  if (authority->port == (scheme == "https" ? 443 : 80)) authority->port.reset();
  public_host_ = authority->host;
  public_origin_ = fmt::format("{}://{}", scheme, authority->text());
  url_ = *public_origin_ + parts.str(3);
  // The page's own addresses are relative to its folder.
  if (!url_.ends_with('/')) url_ += '/';
}

std::string Site::OwnOrigin(const std::string& authority) const {
  return fmt::format("{}://{}", certificate_ != nullptr ? "https" : "http", authority);
}

}  // namespace throng::gateway
