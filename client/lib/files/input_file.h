#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "client/lib/os/files.h"

namespace throng::client {

// Whether a file can be read again by its path, as a pipe cannot.
bool IsLasting(const std::string& path);

// Throws InputError for a pipe or a device. One that a scene or a folder leads to may never end.
void RefuseSpecialFile(const std::filesystem::path& path);

// A file of the user's that is read once, in order. "-" is standard input. Every method throws
// InputError, naming the file.
class InputFile {
 public:
  explicit InputFile(std::string path);

  const std::string& path() const { return path_; }

  // Returns the next bytes: fewer than `count` only at the end.
  std::string Read(std::size_t count);
  // Refuses a file that is longer than the limit.
  std::string ReadAll(std::size_t limit);

 private:
  [[noreturn]] void Refuse(int error) const;

  std::string path_;
  os::File file_;
};

}  // namespace throng::client
