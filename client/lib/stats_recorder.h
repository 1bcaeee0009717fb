#pragma once

#include <cstdint>
#include <future>
#include <string>

#include "client/lib/remote.h"
#include "client/lib/stats_csv.h"

namespace throng::client {

// Writes a stats CSV while someone else steps the simulation: a row for its present step, one for
// every `every` steps after that, and one for the last. The stats come over a stream, so the
// simulation does not stop for each row.
class StatsRecorder {
 public:
  // Returns once recording has begun. The caller is to do exactly `steps` steps, then call Finish.
  StatsRecorder(const Remote& remote, const std::string& simulation, std::uint64_t steps,
                std::uint64_t every, StatsCsvWriter& writer);
  ~StatsRecorder();
  StatsRecorder(const StatsRecorder&) = delete;
  StatsRecorder& operator=(const StatsRecorder&) = delete;

  // Waits for the rows that are under way. `last` is the simulation after its steps, with stats.
  void Finish(const v1::Simulation& last);

 private:
  v1::StreamStatsResponse Receive();
  void RecordUntil(std::uint64_t step);
  void WriteRow(std::uint64_t step, const google::protobuf::Map<std::string, double>& stats);

  StatsCsvWriter& writer_;
  ResponseStream<v1::StreamStatsResponse> stream_;
  std::uint64_t last_step_ = 0;
  std::uint64_t written_step_ = 0;
  std::future<void> recording_;
};

}  // namespace throng::client
