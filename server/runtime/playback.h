#pragma once

#include <cstdint>

#include "server/base/workers.h"

namespace throng::engine {

// Says when the steps of a playing simulation fall due.
class Playback {
 public:
  explicit Playback(double rate) : rate_(rate) {}

  // Steps per second, or 0 for flat out.
  double rate() const { return rate_; }
  bool playing() const { return playing_; }

  // Throws Error for a rate that is not valid.
  void Play(double rate, Clock::time_point now);
  void Pause() { playing_ = false; }

  // When the next step falls due.
  Clock::time_point next() const { return next_; }
  // Takes the steps that are due, up to `most`.
  std::uint64_t Take(Clock::time_point now, std::uint64_t most);

 private:
  double rate_;
  bool playing_ = false;
  Clock::time_point next_;
};

}  // namespace throng::engine
