#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "client/lib/remote.h"

namespace throng::client {

// Gets a simulation's stats at its first step and at every so many after that, while someone else
// steps it. They come over a stream, so the simulation does not stop for each row.
class StatsRecorder {
 public:
  // The server holds this many rows for a reader without waiting for it. So if no more are made in
  // one go, a reader may stall for any time.
  static constexpr std::uint64_t kMostRowsAtOnce = 8000;

  // `take` gets each row once, in order, and may run on another thread during RecordTo.
  StatsRecorder(const v1::Simulation& start, std::uint64_t every,
                std::function<void(const v1::StatsRow&)> take);

  std::uint64_t first_step() const { return first_step_; }

  // Runs `advance`, which brings the simulation to that step or an earlier one and returns which,
  // and waits for the rows up to there. After a CallError it may be called again, and no row is
  // lost.
  void RecordTo(const Remote& remote, std::uint64_t step,
                const std::function<std::uint64_t()>& advance);
  // Waits for the rows up to a step that the simulation has reached.
  void CatchUp(const Remote& remote, std::uint64_t step);

 private:
  void ReceiveTo(std::uint64_t step);

  v1::StreamStatsRequest request_;
  std::uint64_t first_step_;
  std::function<void(const v1::StatsRow&)> take_;
  std::optional<ResponseStream<v1::StreamStatsResponse>> stream_;
};

}  // namespace throng::client
