#pragma once

#include <exception>
#include <functional>
#include <string>

namespace throng::client {
class Remote;
}

namespace throng::viewer {

// What the interface thread is to do once a job has ended. It may be empty.
using Then = std::function<void()>;
// Blocking work, which runs on a worker thread.
using Job = std::function<Then(const client::Remote&)>;

// Jobs in one lane run in order, and never wait for those in another.
enum class Lane {
  kControl,
  // Small questions that come often.
  kQuery,
  // Files, and whatever else takes long.
  kBulk,
  // Work that the user is not waiting for.
  kIdle,
};

struct Failure {
  enum class Kind { kOther, kBadInput, kBadToken, kCutShort, kNoServerProgram };

  // Sorts out what a job threw.
  static Failure Of(const std::exception& error);

  Kind kind = Kind::kOther;
  // One line, fit to show to a user.
  std::string reason;
};
using OnFailure = std::function<void(const Failure&)>;

}  // namespace throng::viewer
