#include "client/lib/os/private_socket.h"

#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdlib>
#include <string>
#include <string_view>
#include <system_error>

#include "client/lib/os/descriptor.h"

namespace throng::client::os {
namespace {

// A socket's whole path must fit into 104 bytes on macOS.
constexpr std::size_t kLongestParent = 80;

bool CanHoldSocket(std::string_view folder) {
  return folder.starts_with('/') && folder.size() <= kLongestParent &&
         std::ranges::all_of(folder, [](unsigned char c) {
           return std::isalnum(c) != 0 || c == '/' || c == '.' || c == '_' || c == '-';
         });
}

// mkdtemp gives it the mode 0700.
std::filesystem::path MakeFolder() {
  const char* const temporary = std::getenv("TMPDIR");
  const char* const session = std::getenv("XDG_RUNTIME_DIR");
  for (const char* parent : {temporary, session, "/tmp"}) {
    if (parent == nullptr || !CanHoldSocket(parent)) continue;
    std::string folder = std::string(parent) + "/throng-XXXXXX";
    if (mkdtemp(folder.data()) != nullptr) return folder;
  }
  throw std::system_error(errno, std::generic_category(), "cannot make a folder in /tmp");
}

}  // namespace

PrivateSocket::PrivateSocket() : path_((MakeFolder() / "socket").lexically_normal()) {}

PrivateSocket::~PrivateSocket() {
  Clear();
  std::error_code ignored;
  std::filesystem::remove(path_.parent_path(), ignored);
}

bool PrivateSocket::IsListening() const {
  const Descriptor probe(socket(AF_UNIX, SOCK_STREAM, 0));
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  path_.native().copy(address.sun_path, sizeof address.sun_path - 1);
  return connect(probe.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

void PrivateSocket::Clear() const {
  std::error_code ignored;
  std::filesystem::remove(path_, ignored);
}

}  // namespace throng::client::os
