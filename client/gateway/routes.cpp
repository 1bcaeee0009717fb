#include "client/gateway/routes.h"

#include <cstdlib>
#include <string>
#include <string_view>

namespace throng::gateway {
namespace {

constexpr const char* kContentPolicy =
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data: blob:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

HttpResponse MakeResponse(const HttpRequest& request, http::status status, std::string_view body,
                          const char* type = "text/plain; charset=utf-8") {
  HttpResponse response(status, request.version());
  response.set(http::field::content_type, type);
  response.set(http::field::cache_control, "no-cache");
  response.set("Content-Security-Policy", kContentPolicy);
  response.set("Referrer-Policy", "no-referrer");
  response.set("X-Content-Type-Options", "nosniff");
  if (status == http::status::method_not_allowed) response.set(http::field::allow, "GET, HEAD");
  response.content_length(body.size());
  if (request.method() != http::verb::head && status != http::status::not_modified) {
    response.body() = {body.data(), body.size()};
  }
  return response;
}

bool AcceptsGzip(const HttpRequest& request) {
  for (const auto& [coding, parameters] : http::ext_list(request[http::field::accept_encoding])) {
    if (!beast::iequals(coding, "gzip")) continue;
    // Its one parameter is a weight, where 0 means never.
    return parameters.begin() == parameters.end() ||
           std::strtod(std::string(parameters.begin()->second).c_str(), nullptr) > 0;
  }
  return false;
}

HttpResponse RespondWithFile(const HttpRequest& request, const PageFiles::File& file) {
  const bool has_it = request[http::field::if_none_match].find(file.etag) != std::string::npos;
  const bool gzip = AcceptsGzip(request);
  HttpResponse response =
      MakeResponse(request, has_it ? http::status::not_modified : http::status::ok,
                   gzip ? file.gzipped : file.plain, file.type);
  response.set(http::field::etag, file.etag);
  response.set(http::field::vary, "Accept-Encoding");
  if (gzip) response.set(http::field::content_encoding, "gzip");
  return response;
}

}  // namespace

std::variant<HttpResponse, client::Window> Route(const HttpRequest& request, const Site& site,
                                                 const PageFiles& files) {
  using enum http::status;
  if (request.method() != http::verb::get && request.method() != http::verb::head) {
    return MakeResponse(request, method_not_allowed, "Only GET and HEAD are served.\n");
  }
  const std::string target(request.target());
  const std::string path = target.substr(0, target.find('?'));
  // A probe may know the gateway by any name.
  if (path == "/healthz") return MakeResponse(request, ok, "ok\n");

  const std::string host(request[http::field::host]);
  if (request.count(http::field::host) != 1 || !site.AcceptsHost(host)) {
    return MakeResponse(request, forbidden,
                        "This is not a name of the gateway. If it should be, start `throng web` "
                        "with --public-url.\n");
  }
  const bool needs_origin = path == "/socket" || request.count(http::field::origin) > 0;
  if (needs_origin && !site.AcceptsOrigin(std::string(request[http::field::origin]), host)) {
    return MakeResponse(request, forbidden,
                        "Only the gateway's own page may ask this. Behind a proxy, start `throng "
                        "web` with --public-url.\n");
  }
  if (target == "/socket") return client::Window::kWide;
  if (target == "/socket?bulk") return client::Window::kNarrow;
  if (const PageFiles::File* const file = files.Find(path)) return RespondWithFile(request, *file);
  return MakeResponse(request, not_found, "There is no such file.\n");
}

}  // namespace throng::gateway
