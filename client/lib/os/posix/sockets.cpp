#include "client/lib/os/sockets.h"

#include <fcntl.h>
#include <sys/socket.h>

namespace throng::client::os {

void KeepFromChildren(std::uintptr_t socket) {
  fcntl(static_cast<int>(socket), F_SETFD, FD_CLOEXEC);
}

void AllowPromptRebinding(std::uintptr_t socket) {
  const int on = 1;
  setsockopt(static_cast<int>(socket), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
}

}  // namespace throng::client::os
