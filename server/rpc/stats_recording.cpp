#include "server/rpc/stats_recording.h"

#include <tuple>
#include <utility>

#include "server/runtime/weak.h"
#include "server/stream/stats_sampler.h"

namespace throng::rpc {
namespace {

constexpr int kRowsPerMessage = 256;
// With this many rows unsent, the simulation waits.
constexpr std::size_t kLongestBacklog = 8192;
// Readers acknowledge nothing, so a row is remembered for as long as it could lie in the buffers of
// a link. gRPC's flow control lets a stream have about 4 MiB there.
constexpr std::size_t kRememberedBytes = 16 << 20;

constexpr Seconds kPatience{10};
// Longer than a client's default lease. When a laptop sleeps, that lease pauses its simulation
// first. Then nobody waits, and the recording is still there when it wakes.
constexpr Seconds kResumablePatience{40};
constexpr Seconds kStallCheckInterval{0.5};

}  // namespace

StatsRecording::StatsRecording(engine::Scheduler& scheduler, engine::Runner& runner,
                               std::uint64_t every, bool resumable)
    : scheduler_(scheduler),
      runner_(runner.weak_from_this()),
      every_(every),
      first_step_(runner.simulation().step()),
      resumable_(resumable) {}

void StatsRecording::Start() {
  const auto runner = runner_.lock();
  runner->Attach(shared_from_this());
  Attempt(engine::Weakly(this, &StatsRecording::Fail), [&] {
    runner->lane().Submit([&](engine::Batch& batch) { Measure(runner->simulation(), batch); });
  });
}

void StatsRecording::SendTo(const std::shared_ptr<Reader>& reader, std::uint64_t rows_received) {
  if (rows_received > rows_forgotten_ + rows_sent_) {
    throw Invalid("rows_received is {}, but only {} rows were sent", rows_received,
                  rows_forgotten_ + rows_sent_);
  }
  if (rows_received < rows_forgotten_) {
    throw Error(Error::Code::kPrecondition,
                "rows_received is {}, but this recording no longer has its first {} rows",
                rows_received, rows_forgotten_);
  }
  if (const auto earlier = std::exchange(reader_, reader).lock()) {
    earlier->End({grpc::ABORTED, "another call has taken over this recording"});
  }
  unread_since_ = Clock::time_point::max();
  rows_.erase(rows_.begin(),
              rows_.begin() + static_cast<std::ptrdiff_t>(rows_received - rows_forgotten_));
  rows_forgotten_ = rows_received;
  rows_sent_ = bytes_sent_ = 0;
  SendMore();
}

void StatsRecording::SendMore() {
  if (const auto reader = reader_.lock()) {
    while (rows_sent_ < rows_.size() && (ending_ || reader->backlog() == 0)) {
      reader->Send(TakeMessage());
      held_ = {};
    }
    if (ending_) reader->End(*ending_);
  }
  WatchForStall();
}

void StatsRecording::Lose(const Reader& reader) {
  if (reader_.lock().get() != &reader) return;
  reader_.reset();
  unread_since_ = Clock::now();
  if (!resumable_) Stop(grpc::Status::CANCELLED);
}

void StatsRecording::Stop(const grpc::Status& status) {
  if (!ending_) ending_ = status;
  SendMore();
}

void StatsRecording::OnEnd(const Error& reason) {
  runner_.reset();
  Stop(StatusOf(reason));
  rows_.clear();
  rows_sent_ = 0;
}

void StatsRecording::OnStep(const engine::Simulation& simulation, engine::Batch& batch) {
  if (!ending_ && simulation.step() % every_ == first_step_ % every_) Measure(simulation, batch);
}

void StatsRecording::Measure(const engine::Simulation& simulation, engine::Batch& batch) {
  stream::MeasureStatsRow(
      simulation, batch,
      {engine::Weakly(this, &StatsRecording::Add), engine::Weakly(this, &StatsRecording::Fail)});
}

bool StatsRecording::keeps_up() const {
  return ending_ || rows_.size() - rows_sent_ < kLongestBacklog;
}

void StatsRecording::Add(const v1::StatsRow& row) {
  if (ending_) return;
  rows_.push_back(row.SerializeAsString());
  SendMore();
}

v1::StreamStatsResponse StatsRecording::TakeMessage() {
  v1::StreamStatsResponse message;
  for (; rows_sent_ < rows_.size() && message.rows_size() < kRowsPerMessage; ++rows_sent_) {
    // We serialised it ourselves.
    std::ignore = message.add_rows()->ParseFromString(rows_[rows_sent_]);
    bytes_sent_ += rows_[rows_sent_].size();
  }
  while (rows_sent_ > 0 && (!resumable_ || bytes_sent_ > kRememberedBytes)) {
    bytes_sent_ -= rows_.front().size();
    rows_.pop_front();
    --rows_sent_;
    ++rows_forgotten_;
  }
  return message;
}

void StatsRecording::WatchForStall() {
  if (keeps_up() || std::exchange(watching_, true)) return;
  scheduler_.thread().PostAt(After(Clock::now(), kStallCheckInterval),
                             engine::Weakly(this, &StatsRecording::CheckForStall));
}

// A reader may take all the time that it likes while nobody waits for steps.
void StatsRecording::CheckForStall() {
  watching_ = false;
  if (keeps_up()) return;
  const auto runner = runner_.lock();
  if (runner->behind()) held_ += kStallCheckInterval;
  const Seconds patience = resumable_ ? kResumablePatience : kPatience;
  if (held_ < patience) return WatchForStall();

  const Error reason(Error::Code::kTooLarge,
                     "the stats of '{}' were not read for {} s while it waited to step, so their "
                     "recording ended at step {}",
                     runner->name(), patience.count(), runner->simulation().step());
  log::Warning("{}", reason.what());
  Stop(StatusOf(reason));
  scheduler_.Wake();
}

}  // namespace throng::rpc
