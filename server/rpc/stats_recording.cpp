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
      resumable_(resumable),
      rows_("rows", resumable) {}

void StatsRecording::Start() {
  const auto runner = runner_.lock();
  runner->Attach(shared_from_this());
  Attempt(engine::Weakly(this, &StatsRecording::Fail), [&] {
    runner->lane().Submit([&](engine::Batch& batch) { Measure(runner->simulation(), batch); });
  });
}

void StatsRecording::SendTo(const std::shared_ptr<Reader>& reader, std::uint64_t rows_received) {
  rows_.Rewind(rows_received);
  if (const auto earlier = std::exchange(reader_, reader).lock()) {
    earlier->End({grpc::ABORTED, "another call has taken over this recording"});
  }
  unread_since_ = Clock::time_point::max();
  SendMore();
}

void StatsRecording::SendMore() {
  if (const auto reader = reader_.lock()) {
    while (rows_.unsent() > 0 && (ending_ || reader->backlog() == 0)) {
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
  rows_.Clear();
}

void StatsRecording::OnStep(const engine::Simulation& simulation, engine::Batch& batch) {
  if (!ending_ && simulation.step() % every_ == first_step_ % every_) Measure(simulation, batch);
}

void StatsRecording::Measure(const engine::Simulation& simulation, engine::Batch& batch) {
  stream::MeasureStatsRow(
      simulation, batch,
      {engine::Weakly(this, &StatsRecording::Add), engine::Weakly(this, &StatsRecording::Fail)});
}

bool StatsRecording::keeps_up() const { return ending_ || rows_.unsent() < kLongestBacklog; }

void StatsRecording::Add(const v1::StatsRow& row) {
  if (ending_) return;
  rows_.Add(row.SerializeAsString());
  SendMore();
}

v1::StreamStatsResponse StatsRecording::TakeMessage() {
  v1::StreamStatsResponse message;
  while (rows_.unsent() > 0 && message.rows_size() < kRowsPerMessage) {
    // We serialised it ourselves.
    std::ignore = message.add_rows()->ParseFromString(rows_.Take());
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
