#pragma once

#include <string>

namespace throng::client {

// Something that is being written for the user. It takes its name only once it is finished, and
// leaves nothing behind if neither method is called.
class Output {
 public:
  virtual ~Output() = default;

  // Replaces whatever had its name. Throws std::runtime_error.
  virtual void Commit() = 0;
  // In place of Commit, or after any failure: keeps as much as is valid under the name of
  // PartialPath, and returns that. Empty if there is nothing to keep. Throws std::runtime_error.
  virtual std::string KeepPartial() = 0;
};

}  // namespace throng::client
