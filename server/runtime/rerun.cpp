#include "server/runtime/rerun.h"

#include <algorithm>
#include <utility>

#include "server/base/counters.h"

namespace throng::engine {
namespace {

// Bounds the time spent recording, during which no call is answered.
constexpr int kStepsPerRerunBatch = 16;

}  // namespace

Rerun::Rerun(const Simulation& present, const std::shared_ptr<Past>& past, std::uint64_t steps_back,
             std::shared_ptr<Lane> lane, gpu::CommandList& commands)
    : present_(present.Husk()), past_(past), lane_(std::move(lane)) {
  present_.ShareTextures(present);
  const std::uint64_t wanted = present.step() - std::min(steps_back, present.step());
  start_ = past->Before(wanted);
  if (!start_ || steps_back == 0) {
    start_ = std::make_shared<Moment>(present, present.TakeSnapshot(commands), past->log().size());
  }
  first_step_ = std::max(wanted, start_->step());
  log_offset_ = start_->commands_done();
  log_.assign(past->log().begin() + static_cast<std::ptrdiff_t>(log_offset_), past->log().end());
}

std::uint64_t Rerun::StepsFor(std::uint64_t rounds) const {
  return first_step_ - start_->step() + rounds * (last_step() - first_step_);
}

void Rerun::Continue(const Visit& visit, std::function<bool()> cancelled,
                     const Reply<bool>& reply) {
  lane_->Submit([&](Batch& batch) {
    const bool arrived = Record(visit, batch);
    batch.MarkAsSteps();
    batch.CancelWhen(std::move(cancelled));
    batch.IfDropped(reply.fail);
    batch.Then([reply, arrived] { Attempt(reply.fail, [&] { reply.succeed(arrived); }); });
  });
}

bool Rerun::Record(const Visit& visit, Batch& batch) {
  gpu::CommandList& commands = batch.commands();
  if (!copy_) {
    copy_ = start_->Revive(commands);
    next_ = start_->commands_done() - log_offset_;
  }
  for (int i = 0; i < kStepsPerRerunBatch; ++i) {
    ApplyDue(commands);
    if (copy_->step() == first_step_) StartHereNextTime(batch);
    if (copy_->step() >= first_step_) visit(copy_->WithLookOf(present_, commands), commands);
    if (copy_->step() == last_step()) {
      // One that has not stepped serves again.
      if (first_step_ < last_step()) copy_.reset();
      return true;
    }
    copy_->Step(commands);
    ++counters.steps_redone;
  }
  return false;
}

void Rerun::ApplyDue(gpu::CommandList& commands) {
  while (next_ < log_.size() && log_[next_]->step() <= copy_->step()) {
    copy_->Apply(*log_[next_++], commands);
  }
}

// A snapshot is worth its cost once the way to the first step is a good part of the whole.
void Rerun::StartHereNextTime(Batch& batch) {
  if (4 * (first_step_ - start_->step()) <= last_step() - first_step_) return;
  IfPossible([&] {
    start_ = std::make_shared<Moment>(*copy_, copy_->TakeSnapshot(batch.commands()),
                                      log_offset_ + next_);
    batch.Then([past = past_, moment = start_] {
      if (const auto kept = past.lock()) kept->KeepVisited(moment);
    });
  });
}

}  // namespace throng::engine
