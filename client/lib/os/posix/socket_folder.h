#pragma once

#include <filesystem>

namespace throng::client::os {

// The place for Unix sockets that no other account can reach, as each could reach a port of
// 127.0.0.1. It goes with this object.
class SocketFolder {
 public:
  // Throws std::system_error.
  SocketFolder();
  ~SocketFolder();
  SocketFolder(const SocketFolder&) = delete;
  SocketFolder& operator=(const SocketFolder&) = delete;

  // It has no character that ssh or a URI would give a meaning to, and leaves room for a name of 24
  // bytes.
  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace throng::client::os
