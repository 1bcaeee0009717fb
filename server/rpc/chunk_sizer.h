#pragma once

#include <algorithm>
#include <cstddef>

#include "server/base/workers.h"

namespace throng::rpc {

// Sizes the chunks of a download, so that it fills a link but leaves no queue in it.
//
// A client with a narrow HTTP/2 window lets the server get only about one chunk ahead of what it
// has read. A chunk is then all that a frame or a control can have to wait behind, in any buffer on
// the way. Chunks grow for as long as that takes no more time, as on a link that is fast but far.
class ChunkSizer {
 public:
  // More than that window, so that each chunk takes a round trip and their times can be compared.
  static constexpr std::size_t kLeastBytes = 64 << 10;
  // Well within what stock clients accept.
  static constexpr std::size_t kMostBytes = 1 << 20;

  // The size of the next chunk. Ask when the one before has gone.
  std::size_t Next(Clock::time_point now) {
    // The first chunk may meet an open window, so its time says nothing.
    if (++chunks_ > 2) Adapt(now - began_);
    began_ = now;
    return bytes_;
  }

 private:
  static constexpr Seconds kMostQueueing{0.08};

  void Adapt(Seconds taken) {
    quickest_ = std::min(quickest_, taken);
    const Seconds queueing = taken - quickest_;
    if (queueing < kMostQueueing / 2) bytes_ = std::min(2 * bytes_, kMostBytes);
    if (queueing > kMostQueueing) bytes_ = std::max(bytes_ / 2, kLeastBytes);
  }

  std::size_t bytes_ = kLeastBytes;
  std::size_t chunks_ = 0;
  Clock::time_point began_;
  Seconds quickest_ = Seconds::max();
};

}  // namespace throng::rpc
