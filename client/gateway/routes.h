#pragma once

#include <variant>

#include "client/gateway/networking.h"
#include "client/gateway/page_files.h"
#include "client/gateway/site.h"
#include "client/lib/channel.h"

namespace throng::gateway {

// Its body is a literal, or lies in PageFiles.
using HttpResponse = http::response<http::span_body<const char>>;

// Returns the response to a request or, if it may open a WebSocket, the window for its calls.
std::variant<HttpResponse, client::Window> Route(const HttpRequest& request, const Site& site,
                                                 const PageFiles& files);

}  // namespace throng::gateway
