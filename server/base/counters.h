#pragma once

#include <atomic>
#include <cstdint>

namespace throng {

// What this process has done so far, for its metrics. Any thread may add to them and read them.
struct Counters {
  using Counter = std::atomic<std::uint64_t>;

  Counter steps;
  // On copies, for pictures that gather several steps.
  Counter steps_redone;
  Counter batches;
  Counter device_microseconds;
  Counter frames_drawn;
  Counter frames_encoded;
  Counter frames_sent;
  Counter frame_bytes_sent;
  // For want of a valid token, or of a full one.
  Counter calls_denied;
  // Written to the data directory.
  Counter checkpoints_saved;
  Counter checkpoints_failed;

  // These also go down.
  Counter simulations;
  Counter views;
};

inline Counters counters;

}  // namespace throng
