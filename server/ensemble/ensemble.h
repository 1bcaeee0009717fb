#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "server/base/workers.h"
#include "server/ensemble/queue.h"

namespace throng::ensemble {

// Does a list of runs, as many at once as suit the device. Like a simulation it only records: the
// caller submits each list that Record returns, and calls Read when the device has finished it.
// Its methods take a while, so keep them off the GPU thread.
class Ensemble {
 public:
  // Throws Error for whatever would be wrong with every run.
  Ensemble(std::shared_ptr<const engine::Program> program, v1::Ensemble settings, RunList runs);
  Ensemble(const Ensemble&) = delete;
  Ensemble& operator=(const Ensemble&) = delete;

  // False while it must hear how earlier lists went, and once all have been recorded.
  bool can_record() const { return NextAction() != Action::kWait; }
  // With `may_wait`, it throws NoRoom rather than fail a run for want of memory that others hold,
  // and may then be called again.
  gpu::CommandList Record(bool may_wait);
  // For the earliest list that has not been read. `busy` is how long the device worked on it.
  void Read(Seconds busy, const std::function<void(v1::RunReport)>& report);

  bool done() const { return unread_.empty() && !can_record(); }
  const v1::EnsembleHeader& header() const { return plan_.header; }
  // As of the latest list that has been read.
  const v1::EnsembleProgress& progress() const { return progress_; }
  // About the memory of the runs that are under way.
  std::uint64_t bytes() const { return BytesIn(cohorts_); }

 private:
  struct Unread {
    std::vector<Reading> readings;
    std::uint64_t steps = 0;
    v1::EnsembleProgress progress;
  };

  enum class Action { kWait, kAdmitNewcomers, kAdmitLoner, kGoOn };

  Action NextAction() const;
  bool WantsNewcomers() const;
  void Admit(std::uint64_t kind, std::vector<Newcomer> newcomers, bool stacked, Round& round);
  // Returns how many it has added to the round.
  std::uint64_t Step(std::uint64_t most, Round& round);
  void Retire(Round& round);
  void DrawPictures(Round& round);

  const Plan plan_;
  Queue queue_;
  Cohorts cohorts_;
  std::vector<std::unique_ptr<Run>> to_draw_;
  bool waits_for_room_ = false;
  // Of the runs that have begun, and not had their last report.
  std::vector<std::shared_ptr<Outcome>> outcomes_;
  std::deque<Unread> unread_;

  // When the latest newcomers had joined: how many runs there were, and the steps since.
  std::size_t admitted_ = 0;
  std::uint64_t steps_since_admission_ = 0;
  std::uint64_t steps_per_round_ = 1;
  v1::EnsembleProgress recorded_;
  v1::EnsembleProgress progress_;
};

}  // namespace throng::ensemble
