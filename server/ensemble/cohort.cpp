#include "server/ensemble/cohort.h"

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

#include "server/base/log.h"

namespace throng::ensemble {
namespace {

// Runs that have come apart may never repeat a step together.
constexpr std::size_t kMostKnownSteps = 16;

bool IsForWantOfRoom(const std::exception& failure) {
  const auto* error = dynamic_cast<const Error*>(&failure);
  return error && error->code() == Error::Code::kTooLarge;
}

std::uint32_t DispatchesIn(const gpu::CommandList& list) {
  return std::ranges::count_if(list.commands(), [](const gpu::Command& command) {
    return std::holds_alternative<gpu::Command::Dispatch>(command.action);
  });
}

}  // namespace

void Cohort::Admit(std::vector<Newcomer> newcomers, Round& round) {
  known_steps_.clear();
  const std::size_t elders = members_.size();
  std::vector<stacking::Script> starts;
  for (Newcomer& newcomer : newcomers) {
    members_.push_back({std::move(newcomer.run), newcomer.bytes});
    starts.emplace_back(newcomer.start.commands());
  }
  const auto is_new = [&](const Member& member) { return &member >= &members_[elders]; };
  Together(Those(is_new), [&] {
    if (stacked_) {
      Merge(starts).AddTo(round.commands, Workload());
    } else {
      round.commands.Append(newcomers.front().start);
    }
  });
  ForEach(Those(is_new), round, &Run::Arrive);
  if (elders == 0) return;
  // The newcomers were started in stacks of their own.
  ForEach(Those([](const Member&) { return true; }), round,
          [](Run& run, Round& own) { run.simulation().Relocate(own.commands); });
}

std::uint32_t Cohort::Step(Round& round) {
  const auto all = [](const Member&) { return true; };
  std::uint32_t dispatches = 0;
  Together(Those(all), [&] {
    std::vector<engine::StepCue> cues;
    cues.reserve(members_.size());
    for (const Member& member : members_) cues.push_back(member.run->BeginStep());
    if (!stacked_) {
      dispatches = DispatchesIn(*cues.front().commands);
      return cues.front().AddTo(round.commands);
    }
    const stacking::MergedCommands& merged = MergedStep(cues);
    dispatches = DispatchesIn(merged.commands());
    merged.AddTo(
        round.commands, Workload(),
        [&](std::size_t world, std::span<std::byte> constants) { cues[world].Stamp(constants); });
  });
  ForEach(Those(all), round, &Run::Arrive);
  return dispatches;
}

stacking::MergedCommands Cohort::Merge(std::span<const stacking::Script> scripts) const {
  return {plan_.program->device, scripts, plan_.MostUsedBytes(), plan_.program->most_groups};
}

const stacking::MergedCommands& Cohort::MergedStep(const std::vector<engine::StepCue>& cues) {
  for (const KnownStep& known : known_steps_) {
    if (std::ranges::equal(known.recordings, cues, {}, {}, &engine::StepCue::commands)) {
      return known.merged;
    }
  }
  // A step that its runs have forgotten will not come again, and may hold stacks that they have
  // left.
  std::erase_if(known_steps_, [](const KnownStep& known) {
    return std::ranges::any_of(known.recordings,
                               [](const auto& it) { return it.use_count() == 1; });
  });
  if (known_steps_.size() == kMostKnownSteps) known_steps_.clear();
  std::vector<std::shared_ptr<const gpu::CommandList>> recordings;
  std::vector<stacking::Script> scripts;
  recordings.reserve(cues.size());
  scripts.reserve(cues.size());
  for (const engine::StepCue& cue : cues) {
    scripts.emplace_back(recordings.emplace_back(cue.commands)->commands());
  }
  known_steps_.push_back({recordings, Merge(scripts)});
  return known_steps_.back().merged;
}

void Cohort::Retire(Round& round, Leavers& leavers) {
  const auto leaves = [](const Member& member) { return member.displaced || member.run->over(); };
  if (std::ranges::none_of(members_, leaves)) return;
  ForEach(Those(leaves), round, &Run::Finish);
  known_steps_.clear();
  for (Member& member : members_) {
    if (!leaves(member)) continue;
    std::unique_ptr<Run> run = std::move(member.run);
    if (run->outcome()->closed) continue;
    if (member.displaced) {
      leavers.displaced.push_back(*member.displaced);
    } else if (run->wants_picture()) {
      leavers.to_draw.push_back(std::move(run));
    }
  }
  std::erase_if(members_, [](const Member& member) { return !member.run; });
}

// Only those that can still record.
Cohort::Members Cohort::Those(const std::function<bool(const Member&)>& wanted) {
  Members some;
  for (Member& member : members_) {
    if (!member.displaced && !member.run->outcome()->closed && wanted(member))
      some.push_back(&member);
  }
  return some;
}

void Cohort::ForEach(const Members& some, Round& round,
                     const std::function<void(Run&, Round&)>& record) {
  Round recorded{gpu::CommandList::WithPlaceholders(plan_.program->device)};
  Round& own = stacked_ ? recorded : round;
  std::vector<std::pair<std::size_t, std::size_t>> extents;
  for (Member* member : some) {
    const std::size_t first = own.commands.commands().size();
    const std::size_t readings = own.readings.size();
    try {
      record(*member->run, own);
      if (const std::size_t end = own.commands.commands().size(); end > first) {
        extents.emplace_back(first, end - first);
      }
    } catch (const std::exception& failure) {
      own.readings.resize(readings);
      Run& run = *member->run;
      if (stacked_ && dynamic_cast<const engine::NoRoom*>(&failure)) {
        member->displaced = {run.outcome(), /*crowded=*/true};
      } else {
        run.outcome()->Fail(Invalid("at step {}, {}", run.simulation().step(), failure.what()));
      }
    }
  }
  if (!stacked_ || extents.empty()) return;
  Together(some, [&] {
    std::vector<stacking::Script> scripts;
    scripts.reserve(extents.size());
    for (const auto& [first, count] : extents) {
      scripts.push_back(std::span(recorded.commands.commands()).subspan(first, count));
    }
    Merge(scripts).AddTo(round.commands, Workload());
    std::ranges::move(recorded.readings, std::back_inserter(round.readings));
  });
}

void Cohort::Together(const Members& some, const std::function<void()>& work) const {
  try {
    work();
  } catch (const std::exception& failure) {
    if (stacked_)
      log::Warning("{} runs will begin again, fewer at once: {}", some.size(), failure.what());
    for (Member* member : some) {
      const std::shared_ptr<Outcome>& outcome = member->run->outcome();
      if (stacked_) {
        member->displaced = {outcome, IsForWantOfRoom(failure)};
      } else {
        outcome->Fail(failure);
      }
    }
  }
}

// The greatest seldom changes when a few runs leave, and does when the parameters of all change.
std::uint64_t Cohort::Workload() const {
  std::uint64_t greatest = 0;
  for (const Member& member : members_) {
    greatest = std::max(greatest, member.run->simulation().workload());
  }
  return greatest;
}

std::uint64_t Cohort::bytes() const {
  std::uint64_t total = 0;
  for (const Member& member : members_) total += member.bytes;
  return total;
}

}  // namespace throng::ensemble
