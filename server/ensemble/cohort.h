#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "server/ensemble/newcomer.h"
#include "server/stacking/merged_commands.h"

namespace throng::ensemble {

// A run whose stacking went wrong, which need not mean that the run would.
struct Displaced {
  std::shared_ptr<Outcome> outcome;
  // Whether it was only for want of room.
  bool crowded = false;
};

// Runs that are stepped in the same dispatches: stacked runs of one kind, or a single run that is
// not stacked.
class Cohort {
 public:
  struct Leavers {
    // They are finished but for that.
    std::vector<std::unique_ptr<Run>> to_draw;
    std::vector<Displaced> displaced;
  };

  Cohort(const Plan& plan, bool stacked) : plan_(plan), stacked_(stacked) {}

  void Admit(std::vector<Newcomer> newcomers, Round& round);
  // Returns the number of its dispatches, apart from those that measure.
  std::uint32_t Step(Round& round);
  // Finishes the runs that are over, and lets go of them.
  void Retire(Round& round, Leavers& leavers);

  std::size_t size() const { return members_.size(); }
  std::uint64_t bytes() const;

 private:
  struct Member {
    std::unique_ptr<Run> run;
    std::uint64_t bytes = 0;
    std::optional<Displaced> displaced;
  };
  using Members = std::vector<Member*>;
  // A step of all members, and what each recorded for it.
  struct KnownStep {
    std::vector<std::shared_ptr<const gpu::CommandList>> recordings;
    stacking::MergedCommands merged;
  };

  Members Those(const std::function<bool(const Member&)>& wanted);
  // Lets each of them record, and adds all that to the round.
  void ForEach(const Members& some, Round& round, const std::function<void(Run&, Round&)>& record);
  // Runs work that is for all of them, and takes them out of the cohort if it throws.
  void Together(const Members& some, const std::function<void()>& work) const;
  stacking::MergedCommands Merge(std::span<const stacking::Script> scripts) const;
  const stacking::MergedCommands& MergedStep(const std::vector<engine::StepCue>& cues);
  std::uint64_t Workload() const;

  const Plan& plan_;
  bool stacked_;
  // In the order of their slots.
  std::vector<Member> members_;
  std::list<KnownStep> known_steps_;
};

}  // namespace throng::ensemble
