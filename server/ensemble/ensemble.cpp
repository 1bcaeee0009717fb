#include "server/ensemble/ensemble.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "server/base/counters.h"

namespace throng::ensemble {
namespace {

// Of the device's time, and at most of the CPU's.
constexpr Seconds kRoundTime{0.05};
constexpr std::uint64_t kMostStepsPerRound = 256;
constexpr std::size_t kMostPicturesPerRound = 8;
// A run that has this many values to report does not wait for its end.
constexpr int kMostHeldValues = 512;

}  // namespace

Ensemble::Ensemble(std::shared_ptr<const engine::Program> program, v1::Ensemble settings,
                   RunList runs)
    : plan_(std::move(program), std::move(settings)),
      queue_(plan_, std::move(runs),
             [this](auto outcome) { outcomes_.push_back(std::move(outcome)); }) {}

// A second list waits behind the first, so that the device never idles. But a step must wait for
// the verdict on the one before it, and a run that is alone may need the memory of the last.
Ensemble::Action Ensemble::NextAction() const {
  if (unread_.size() > (plan_.until || waits_for_room_ ? 0 : 1)) return Action::kWait;
  if (WantsNewcomers()) return Action::kAdmitNewcomers;
  if (!cohorts_.empty() || !to_draw_.empty()) return Action::kGoOn;
  return queue_.has_loner() && unread_.empty() ? Action::kAdmitLoner : Action::kWait;
}

// Joining costs a copy of every run, so it waits until half have left. It also waits for a step at
// which the newcomers will sort their agents when the others do.
bool Ensemble::WantsNewcomers() const {
  if (queue_.empty() || queue_.has_loner() || !to_draw_.empty()) return false;
  return cohorts_.empty() ||
         (steps_since_admission_ > 0 && steps_since_admission_ % engine::kStepsBetweenSorts == 0 &&
          2 * RunsIn(cohorts_) <= admitted_);
}

gpu::CommandList Ensemble::Record(bool may_wait) {
  Round round{gpu::CommandList(plan_.program->device)};
  // Asked first, for runs that retire now keep their memory until this round has run.
  const bool loner_is_next = NextAction() == Action::kAdmitLoner;
  Retire(round);
  const bool admits = loner_is_next || NextAction() == Action::kAdmitNewcomers;
  if (loner_is_next) {
    std::vector<Newcomer> loner;
    if (auto taken = queue_.TakeLoner(may_wait)) loner.push_back(std::move(*taken));
    Admit(0, std::move(loner), /*stacked=*/false, round);
  } else if (admits) {
    for (auto& [kind, newcomers] : queue_.TakeNewcomers(cohorts_)) {
      Admit(kind, std::move(newcomers), /*stacked=*/true, round);
    }
  }
  if (admits) {
    Retire(round);
    admitted_ = RunsIn(cohorts_);
    steps_since_admission_ = 0;
  }
  // The condition may hold at a newcomer's start.
  const std::uint64_t steps = Step(plan_.until ? (admits ? 0 : 1) : steps_per_round_, round);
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
      held.set_run(outcome->run);
      report(std::exchange(held, {}));
    } else if (held.stats_size() + held.steps_size() >= kMostHeldValues) {
      v1::RunReport samples;
      samples.set_run(outcome->run);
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

void Ensemble::Admit(std::uint64_t kind, std::vector<Newcomer> newcomers, bool stacked,
                     Round& round) {
  if (newcomers.empty()) return;
  cohorts_.try_emplace(kind, plan_, stacked).first->second.Admit(std::move(newcomers), round);
}

std::uint64_t Ensemble::Step(std::uint64_t most, Round& round) {
  const Clock::time_point deadline = After(Clock::now(), kRoundTime);
  // Keyframes that change a size take new memory in each step, and the round keeps the old.
  const gpu::Device& device = plan_.program->device;
  const std::uint64_t most_used = device.used_bytes() + bytes() / 2;
  std::uint64_t steps = 0;
  while (steps < most && !cohorts_.empty()) {
    const std::size_t runs = RunsIn(cohorts_);
    std::uint32_t dispatches = 0;
    for (auto& [kind, cohort] : cohorts_) dispatches += cohort.Step(round);
    ++steps;
    ++steps_since_admission_;
    counters.steps += runs;
    recorded_.set_steps_done(recorded_.steps_done() + runs);
    recorded_.set_batch_size(runs);
    recorded_.set_dispatches(dispatches);
    Retire(round);
    if (WantsNewcomers() || Clock::now() > deadline || device.used_bytes() > most_used) break;
  }
  return steps;
}

void Ensemble::Retire(Round& round) {
  Cohort::Leavers leavers;
  for (auto& [kind, cohort] : cohorts_) cohort.Retire(round, leavers);
  std::erase_if(cohorts_, [](const auto& entry) { return entry.second.size() == 0; });
  std::ranges::move(leavers.to_draw, std::back_inserter(to_draw_));
  for (const Displaced& run : leavers.displaced) queue_.PutBack(run);
}

// A picture fails for want of room only if no other work of this ensemble holds any.
void Ensemble::DrawPictures(Round& round) {
  waits_for_room_ = false;
  for (std::size_t i = 0; i < kMostPicturesPerRound && !to_draw_.empty(); ++i) {
    try {
      to_draw_.back()->Draw(round, /*may_wait=*/i > 0 || !unread_.empty());
    } catch (const Error&) {
      waits_for_room_ = true;
      return;
    }
    to_draw_.pop_back();
  }
}

}  // namespace throng::ensemble
