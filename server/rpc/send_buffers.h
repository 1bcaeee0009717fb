#pragma once

namespace throng::rpc {

// Has the connections that this process accepts on the port keep little unsent data in the kernel,
// where a frame or an answer could not overtake it. Data in flight is not limited.
void KeepSendBuffersShort(int port);

}  // namespace throng::rpc
