#pragma once

#include <chrono>

#include "server/base/workers.h"

namespace throng::engine {

// How long a simulation lives without word from its client. It has no clock of its own.
class Lease {
 public:
  enum class Verdict { kNotYet, kPauseAndKeep, kDelete };

  // One of 0 seconds never runs out. One that `keeps` gives its simulation a day's grace.
  explicit Lease(Seconds time = {}, bool keeps = false) : time_(time), keeps_(keeps) {}

  Seconds time() const { return time_; }
  bool endless() const { return time_ == Seconds(0); }
  // Whether it has run out, and the simulation is in its grace.
  bool kept() const { return kept_; }
  // Of the lease, or of the grace.
  Clock::time_point end() const { return end_; }

  void Renew(Clock::time_point now) {
    end_ = After(now, time_);
    kept_ = false;
  }

  // What becomes of the simulation. One that has been set running in its grace gets another.
  Verdict Judge(Clock::time_point now, bool running) {
    if (endless() || now < end_) return Verdict::kNotYet;
    if (!keeps_ || (kept_ && !running)) return Verdict::kDelete;
    end_ = now + std::chrono::hours(24);
    kept_ = true;
    return Verdict::kPauseAndKeep;
  }

 private:
  Seconds time_;
  bool keeps_;
  bool kept_ = false;
  Clock::time_point end_;
};

}  // namespace throng::engine
