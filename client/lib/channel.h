#pragma once

#include <grpcpp/channel.h>

#include <memory>
#include <string>

#include "client/lib/endpoint.h"

namespace throng::client {

bool UsesTls(const Endpoint& endpoint);

// gRPC's channel to a dns: or unix: target, with the endpoint's token and TLS. Throws InputError if
// the file of certificates is unusable.
std::shared_ptr<grpc::Channel> MakeChannel(const std::string& target, const Endpoint& endpoint);

}  // namespace throng::client
