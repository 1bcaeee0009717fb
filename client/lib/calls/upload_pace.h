#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <utility>

namespace throng::client {

// Sizes the pieces of an upload, so that it fills a link but leaves no queue in it.
//
// The server lets about one piece be under way, which is then all that a control can have to wait
// behind. Pieces grow for as long as that takes no more time, as on a link that is fast but far.
class UploadPace {
 public:
  // The size of the next piece. Ask when the one before has gone.
  std::size_t Next() {
    const Clock::time_point now = Clock::now();
    const Clock::duration taken = now - std::exchange(began_, now);
    // The first piece may meet an open window, so its time says nothing.
    if (++pieces_ <= 2) return bytes_;
    quickest_ = std::min(quickest_, taken);
    if (taken - quickest_ < kMostQueueing / 2) bytes_ = std::min(2 * bytes_, kMostBytes);
    if (taken - quickest_ > kMostQueueing) bytes_ = std::max(bytes_ / 2, kLeastBytes);
    return bytes_;
  }

 private:
  using Clock = std::chrono::steady_clock;

  static constexpr std::size_t kLeastBytes = 64 << 10;
  // Well under gRPC's limit of 4 MiB a message.
  static constexpr std::size_t kMostBytes = 1 << 20;
  static constexpr std::chrono::milliseconds kMostQueueing{80};

  std::size_t bytes_ = kLeastBytes;
  std::size_t pieces_ = 0;
  Clock::time_point began_;
  Clock::duration quickest_ = Clock::duration::max();
};

}  // namespace throng::client
