#pragma once

#include <grpcpp/channel.h>

#include <memory>
#include <string>

#include "client/lib/endpoint.h"

namespace throng::client {

// How far the server may send ahead of what a call has read. A narrow window allows about one
// message, which lets the server pace a download. Frames are paced by their acks instead.
enum class Window { kNarrow, kWide };

// Every failure is reported in one line of ours, so this turns gRPC's own log off, unless the user
// asks for it. Call it before any other thread starts.
void SilenceGrpcLog();

bool UsesTls(const Endpoint& endpoint);

// gRPC's channel to a target, with the endpoint's token and TLS. The message of an UNIMPLEMENTED
// status is the name of its call. Throws InputError if the file of certificates is unusable.
std::shared_ptr<grpc::Channel> MakeChannel(const std::string& target, const Endpoint& endpoint,
                                           Window window);

}  // namespace throng::client
