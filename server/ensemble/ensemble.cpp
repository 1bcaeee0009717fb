#include "server/ensemble/ensemble.h"

#include <algorithm>
#include <utility>

#include "server/base/counters.h"

namespace throng::ensemble {
namespace {

// More runs at once than keep the device busy would only lose more when the server is stopped.
constexpr std::uint64_t kBytesPerBusyGroup = 4 << 20;
constexpr std::size_t kMostRunsAtOnce = 16'384;
// Padding may double what runs take, and moving them to new stacks double that.
constexpr std::uint64_t kShareOfFreeMemory = 4;

// Of the device's time, and at most of the CPU's.
constexpr Seconds kRoundTime{0.05};
constexpr std::uint64_t kMostStepsPerRound = 256;
constexpr std::size_t kMostPicturesPerRound = 8;
// A run that has this many values to report does not wait for its end.
constexpr int kMostHeldValues = 512;

}  // namespace

Ensemble::Ensemble(std::shared_ptr<const engine::Program> program, v1::Ensemble settings,
                   RunList runs)
    : plan_(std::move(program), std::move(settings)), runs_(std::move(runs)) {
  runs_.CheckFiles(plan_.settings.scene());
}

// A second list waits behind the first, so that the device never idles. But a step must wait for
// the verdict on the one before it, and a run that is alone may need the memory of the last.
bool Ensemble::can_record() const {
  if (unread_.size() > (plan_.until ? 0 : 1)) return false;
  if (live() > 0 || !leavers_.to_draw.empty()) return true;
  return leavers_.to_do_alone.empty() ? WantsNewcomers() : unread_.empty();
}

gpu::CommandList Ensemble::Record(bool may_wait) {
  const Clock::time_point deadline = After(Clock::now(), kRoundTime);
  Round round{gpu::CommandList(plan_.program->device)};
  const bool idle = live() == 0 && leavers_.to_draw.empty() && unread_.empty();
  Retire(round);
  bool admitted = true;
  if (idle && !leavers_.to_do_alone.empty()) {
    AdmitLoner(round, may_wait);
  } else if (WantsNewcomers()) {
    AdmitNewcomers(round);
  } else {
    admitted = false;
  }
  if (admitted) {
    Retire(round);
    admitted_ = live();
    steps_since_admission_ = 0;
  }

  // The condition may hold at a newcomer's start.
  const std::uint64_t most = plan_.until ? (admitted ? 0 : 1) : steps_per_round_;
  std::uint64_t steps = 0;
  while (steps < most && live() > 0) {
    Step(round);
    ++steps;
    if (WantsNewcomers() || Clock::now() > deadline) break;
  }
  DrawPictures(round);
  unread_.push_back({std::move(round.readings), steps, recorded_});
  return std::move(round.commands);
}

void Ensemble::Read(Seconds busy, const std::function<void(v1::RunReport)>& report) {
  const Unread read = std::move(unread_.front());
  unread_.pop_front();
  for (const auto& [outcome, take] : read.readings) {
    try {
      if (!outcome->closed) take(*outcome);
    } catch (const std::exception& failure) {
      outcome->Fail(failure);
    }
  }
  for (const auto& outcome : outcomes_) {
    v1::RunReport& held = outcome->report;
    if (outcome->closed) {
      report(std::exchange(held, {}));
    } else if (held.stats_size() + held.steps_size() >= kMostHeldValues) {
      v1::RunReport samples;
      samples.set_run(held.run());
      samples.mutable_steps()->Swap(held.mutable_steps());
      samples.mutable_stats()->Swap(held.mutable_stats());
      report(std::move(samples));
    }
  }
  std::erase_if(outcomes_, [](const auto& outcome) { return outcome->closed; });
  progress_ = read.progress;
  if (read.steps == 0) return;
  const double affordable = kRoundTime / busy * static_cast<double>(read.steps);
  const auto most = static_cast<double>(std::min(2 * steps_per_round_, kMostStepsPerRound));
  steps_per_round_ = static_cast<std::uint64_t>(std::clamp(affordable, 1.0, most));
}

std::size_t Ensemble::live() const {
  std::size_t count = 0;
  for (const auto& [kind, cohort] : cohorts_) count += cohort.size();
  return count;
}

std::uint64_t Ensemble::bytes() const {
  std::uint64_t total = 0;
  for (const auto& [kind, cohort] : cohorts_) total += cohort.bytes();
  return total;
}

// Joining costs a copy of every run, so it waits until half have left. It also waits for a step at
// which the newcomers will sort their agents when the others do.
bool Ensemble::WantsNewcomers() const {
  if (!waiting_ && next_run_ == runs_.size()) return false;
  if (!leavers_.to_do_alone.empty() || !leavers_.to_draw.empty()) return false;
  return live() == 0 || (2 * live() <= admitted_ && steps_since_admission_ > 0 &&
                         steps_since_admission_ % engine::kStepsBetweenSorts == 0);
}

// For those that are under way and for newcomers together.
std::uint64_t Ensemble::RoomForStacks() const {
  const gpu::Device& device = plan_.program->device;
  std::uint64_t free = device.free_bytes();
  if (const std::uint64_t limit = plan_.program->limits.gpu_memory_mib << 20; limit > 0) {
    free = std::min(free, limit - std::min(limit, device.used_bytes()));
  }
  const std::uint64_t room =
      std::min((free + bytes()) / kShareOfFreeMemory, 4 * device.info().max_buffer_bytes);
  if (plan_.settings.batch_size() > 0) return room;
  return std::min(room, device.info().busy_groups * kBytesPerBusyGroup);
}

std::shared_ptr<Outcome> Ensemble::NextOutcome() {
  const auto& outcome = outcomes_.emplace_back(std::make_shared<Outcome>());
  outcome->report.set_run(next_run_++);
  return outcome;
}

void Ensemble::AdmitNewcomers(Round& round) {
  const std::size_t asked = plan_.settings.batch_size();
  const std::size_t most =
      std::min({asked > 0 ? asked : kMostRunsAtOnce, kMostRunsAtOnce, runs_.size()});
  if (most == 1) return leavers_.to_do_alone.push_back(NextOutcome());

  const std::uint64_t room = RoomForStacks();
  std::uint64_t taken = bytes();
  std::map<std::uint64_t, std::vector<Newcomer>> by_kind;
  for (std::size_t count = live(); count < most && (waiting_ || next_run_ < runs_.size());
       ++count) {
    if (!waiting_) {
      const std::shared_ptr<Outcome> outcome = NextOutcome();
      try {
        waiting_.emplace(plan_, runs_, outcome, /*stacked=*/true);
      } catch (const engine::NoRoom&) {
        leavers_.to_do_alone.push_back(outcome);
        break;
      } catch (const Error& refusal) {
        outcome->Fail(refusal);
        continue;
      }
    }
    if (2 * waiting_->bytes > room || waiting_->most_alike < 2) {
      leavers_.to_do_alone.push_back(waiting_->run->outcome());
      waiting_.reset();
      break;
    }
    const auto cohort = cohorts_.find(waiting_->kind);
    std::vector<Newcomer>& alike = by_kind[waiting_->kind];
    const std::size_t elders = cohort == cohorts_.end() ? 0 : cohort->second.size();
    taken += waiting_->bytes;
    if (taken > room || elders + alike.size() >= waiting_->most_alike) break;
    alike.push_back(std::move(*waiting_));
    waiting_.reset();
  }
  for (auto& [kind, newcomers] : by_kind) {
    if (newcomers.empty()) continue;
    cohorts_.try_emplace(kind, /*stacked=*/true).first->second.Admit(std::move(newcomers), round);
  }
}

void Ensemble::AdmitLoner(Round& round, bool may_wait) {
  const std::shared_ptr<Outcome> outcome = leavers_.to_do_alone.back();
  if (outcome->closed) return leavers_.to_do_alone.pop_back();
  try {
    std::vector<Newcomer> loner;
    loner.emplace_back(plan_, runs_, outcome, /*stacked=*/false);
    cohorts_.try_emplace(0, /*stacked=*/false).first->second.Admit(std::move(loner), round);
  } catch (const engine::NoRoom& lack) {
    if (may_wait) throw;
    outcome->Fail(lack);
  } catch (const Error& refusal) {
    outcome->Fail(refusal);
  }
  leavers_.to_do_alone.pop_back();
}

void Ensemble::Step(Round& round) {
  const std::size_t runs = live();
  std::uint32_t dispatches = 0;
  for (auto& [kind, cohort] : cohorts_) dispatches += cohort.Step(round);
  ++steps_since_admission_;
  counters.steps += runs;
  recorded_.set_steps_done(recorded_.steps_done() + runs);
  recorded_.set_batch_size(runs);
  recorded_.set_dispatches(dispatches);
  Retire(round);
}

void Ensemble::Retire(Round& round) {
  for (auto& [kind, cohort] : cohorts_) cohort.Retire(round, leavers_);
  std::erase_if(cohorts_, [](const auto& entry) { return entry.second.size() == 0; });
}

void Ensemble::DrawPictures(Round& round) {
  for (std::size_t i = 0; i < kMostPicturesPerRound && !leavers_.to_draw.empty(); ++i) {
    const std::unique_ptr<Run> run = std::move(leavers_.to_draw.back());
    leavers_.to_draw.pop_back();
    try {
      run->Draw(round);
    } catch (const Error& refusal) {
      run->outcome()->Fail(Invalid("its picture: {}", refusal.what()));
    }
  }
}

}  // namespace throng::ensemble
