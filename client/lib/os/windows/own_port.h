#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stop_token>
#include <string_view>

namespace throng::client::os {

// A TCP connection. One thread may read while another writes.
class Socket {
 public:
  // Takes the result of a system call. Throws std::system_error if that failed.
  explicit Socket(std::uintptr_t handle);
  ~Socket();
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;

  std::uintptr_t get() const { return handle_; }

  // Waits for some bytes, and returns their number. That is 0 at the end.
  std::size_t Read(std::span<char> into) const;
  // Returns false if the connection has ended.
  bool Write(std::string_view bytes) const;
  // Tells the other end that nothing more will come.
  void EndWriting() const;
  // Ends the connection, and any Read or Write that is waiting.
  void Cut() const;

 private:
  std::uintptr_t handle_;
};

// A port of 127.0.0.1 that serves this process alone. Any account can connect to it, but Windows
// tells whose connection it is.
class OwnPort {
 public:
  // Throws std::system_error.
  OwnPort();

  std::uint16_t number() const { return number_; }
  // Waits for a connection from this process, and closes all others unread. Null after a stop.
  std::unique_ptr<Socket> Accept(const std::stop_token& stop) const;

 private:
  const Socket listener_;
  std::uint16_t number_ = 0;
};

}  // namespace throng::client::os
