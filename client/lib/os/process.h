#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace throng::client::os {

// Another program, with its input and output led to this one. It ends with this object, or with
// this process however that dies. It misses a terminal's Ctrl-C, so that it can still be used while
// cleaning up.
class Process {
 public:
  enum class Kind {
    // It ends by itself when its input does, and outlasts a SIGTERM or SIGHUP to the whole job.
    kFilter,
    // It reads no input and must be told to end. It may ask questions on the terminal.
    kInteractive,
    // The same, but it too outlasts those signals.
    kTunnel,
    // It ends when its input does, and may ask questions. Its standard output is for Read alone.
    kRelay,
  };

  // The first word is a path, or a name on PATH. No word is interpreted by a shell. Throws
  // std::system_error.
  Process(std::vector<std::string> command, Kind kind);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  // Returns false if it no longer reads its input.
  bool Write(std::string_view bytes) const;
  void CloseInput();
  // Waits for some of a relay's output, and returns how many bytes. That is 0 at the end.
  std::size_t Read(std::span<char> into) const;
  // Waits for a line of its standard output or error, and returns nothing at their end. One thread
  // may do this while another calls the other methods.
  std::optional<std::string> ReadLine() const;
  // Reads to the end. Of a complaint, the first line gives the cause, and the others its effects.
  std::string ReadFirstLine() const;

  // Ends it at once. Any thread may call it, but not during Wait.
  void Kill() const;
  // Closes its input, asks it to end, and kills it if it lingers. Returns how it failed, such as
  // "exit status 1", or nothing if it succeeded.
  std::optional<std::string> Wait();

 private:
  struct Child;

  std::optional<char> ReadCharacter() const;

  std::unique_ptr<Child> child_;
};

}  // namespace throng::client::os
