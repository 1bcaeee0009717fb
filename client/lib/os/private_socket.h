#pragma once

#include <filesystem>

namespace throng::client::os {

// The place for a Unix socket that no other account can reach, as each could reach a port of
// 127.0.0.1. Its folder goes with this object.
class PrivateSocket {
 public:
  // Throws std::system_error.
  PrivateSocket();
  ~PrivateSocket();
  PrivateSocket(const PrivateSocket&) = delete;
  PrivateSocket& operator=(const PrivateSocket&) = delete;

  // It has no character that ssh or a URI would give a meaning to.
  const std::filesystem::path& path() const { return path_; }
  bool IsListening() const;
  // Removes what an earlier listener has left.
  void Clear() const;

 private:
  std::filesystem::path path_;
};

}  // namespace throng::client::os
