#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "server/rpc/outbox.h"
#include "server/rpc/resend_buffer.h"
#include "server/runtime/scheduler.h"
#include "throng/v1/service.pb.h"

namespace throng::rpc {

// A simulation's stats at every so many steps, on their way to a reader. No row is dropped: the
// simulation waits for a reader that falls behind, and one that stalls is told that its recording
// has ended. Use it on the GPU thread.
class StatsRecording : public engine::Observer,
                       public std::enable_shared_from_this<StatsRecording> {
 public:
  using Reader = WriteOutbox<v1::StreamStatsResponse>;

  // A `resumable` one remembers the rows that a lost link could have swallowed.
  StatsRecording(engine::Scheduler& scheduler, engine::Runner& runner, std::uint64_t every,
                 bool resumable);

  // Records the present step, and from then on.
  void Start();
  // Sends the reader all but the first `rows_received` rows, in place of any earlier reader.
  // Throws Error if it cannot.
  void SendTo(const std::shared_ptr<Reader>& reader, std::uint64_t rows_received);
  // The reader has taken what it was sent.
  void SendMore();
  // That reader's call is over.
  void Lose(const Reader& reader);
  // Records no more. The reader gets the rows so far, and then the status.
  void Stop(const grpc::Status& status);

  std::uint64_t every() const { return every_; }
  // The far future while it has a reader.
  Clock::time_point unread_since() const { return unread_since_; }
  // Whether its simulation is gone.
  bool orphaned() const { return runner_.expired(); }

 private:
  void OnEnd(const Error& reason) override;
  void OnStep(const engine::Simulation& simulation, engine::Batch& batch) override;
  bool keeps_up() const override;

  void Measure(const engine::Simulation& simulation, engine::Batch& batch);
  void Fail(const std::exception& failure) { Stop(StatusOf(failure)); }
  void Add(const v1::StatsRow& row);
  v1::StreamStatsResponse TakeMessage();
  void WatchForStall();
  void CheckForStall();

  engine::Scheduler& scheduler_;
  std::weak_ptr<engine::Runner> runner_;
  const std::uint64_t every_;
  const std::uint64_t first_step_;
  const bool resumable_;
  std::weak_ptr<Reader> reader_;
  Clock::time_point unread_since_ = Clock::time_point::max();
  std::optional<grpc::Status> ending_;

  // Rows are serialised, which takes a fraction of the memory.
  ResendBuffer rows_;

  // How long the simulation has waited since the reader last took a row.
  Seconds held_{};
  bool watching_ = false;
};

}  // namespace throng::rpc
