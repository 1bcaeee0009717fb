#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "server/base/workers.h"

namespace throng::stream {

// Decides when a view may start its next frame. A finished write only means that gRPC has buffered
// the frame, so the client's acks are the one sign of what it can take. The window of
// unacknowledged frames is just wide enough to keep a long link busy, so a slow client has none
// queued up:
//   window = 1 + round(least time from start to ack / recent time between acks), from 2 to 8
class Pacer {
 public:
  void SetFrameRate(double frames_per_second);

  // When the next frame may start. Nothing if an ack must come first.
  std::optional<Clock::time_point> NextStart() const;

  // Returns the frame's sequence number.
  std::uint64_t Start(Clock::time_point now);
  void Encoded(std::uint64_t sequence, std::size_t bytes);
  // Covers all earlier frames too. An ack of a frame that has not been sent is ignored.
  void Ack(std::uint64_t sequence, Clock::time_point now);

 private:
  struct Flight {
    std::uint64_t sequence;
    Clock::time_point started;
    // 0 until it is encoded.
    std::size_t bytes = 0;
  };

  std::size_t Window() const;

  Seconds interval_{1.0 / 60};
  Clock::time_point next_start_;
  std::uint64_t started_ = 0;
  std::deque<Flight> flights_;
  Seconds least_latency_ = Seconds::max();
  Seconds ack_gap_{};
  std::optional<Clock::time_point> last_ack_;
};

}  // namespace throng::stream
