#include "client/lib/os/posix/socket_folder.h"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdlib>
#include <string>
#include <string_view>
#include <system_error>

namespace throng::client::os {
namespace {

// A socket's whole path must fit into 104 bytes on macOS.
constexpr std::size_t kLongestParent = 64;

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

SocketFolder::SocketFolder() : path_(MakeFolder().lexically_normal()) {}

SocketFolder::~SocketFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace throng::client::os
