#include "server/runtime/lane.h"

#include <algorithm>

#include "server/base/counters.h"

namespace throng::engine {
namespace {

// Far below any GPU's watchdog, and far above the cost of a submission.
constexpr Seconds kSliceTime{0.025};
// How far ahead of its share a lane may get while it holds a frame or a reply.
constexpr Seconds kHeadStart{0.1};

}  // namespace

Lane::Job::Job(const gpu::Device& device, bool timed, Costs& costs)
    : batch(device, timed), slicer(batch.commands(), costs, kSliceTime) {}

void Lane::Submit(const std::function<void(Batch&)>& record, bool timed) {
  if (closed_) throw Error(*closed_);
  auto job = std::make_shared<Job>(device_, timed, costs_);
  record(job->batch);
  jobs_.push_back(std::move(job));
  on_work_(*this);
}

void Lane::Close(const Error& reason) {
  closed_ = reason;
  for (const auto& job : std::exchange(jobs_, {})) {
    for (const OnFailure& fail : job->batch.on_dropped_) fail(reason);
  }
}

void Lane::DropCancelled() {
  while (!jobs_.empty() && jobs_.front()->batch.cancelled_ && jobs_.front()->batch.cancelled_()) {
    const std::shared_ptr<Job> job = std::move(jobs_.front());
    jobs_.pop_front();
    for (const OnFailure& fail : job->batch.on_dropped_) {
      fail(Error(Error::Code::kAborted, "the call was cancelled"));
    }
  }
}

Seconds Lane::Standing() const {
  const bool awaited = std::ranges::any_of(jobs_, [](const auto& it) { return !it->batch.steps_; });
  return awaited ? used_ - kHeadStart : used_;
}

std::shared_ptr<Lane::Turn> Lane::TakeTurn() {
  auto turn = std::make_shared<Turn>();
  turn->lane = shared_from_this();
  turn->job = jobs_.front();
  turn->job->running = true;
  turn->slice = turn->job->slicer.Cut();
  if (turn->job->slicer.done()) jobs_.pop_front();
  return turn;
}

void Lane::EndTurn(const Turn& turn, Seconds taken) {
  Job& job = *turn.job;
  job.running = false;
  if (turn.submission) job.slicer.Learn(taken, *turn.submission);
  job.batch.busy_ += taken;
  used_ += taken;
  if (!job.slicer.done()) return;
  ++counters.batches;
  for (const auto& sequel : job.batch.sequels_) sequel();
}

}  // namespace throng::engine
