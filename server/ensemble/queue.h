#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "server/ensemble/cohort.h"

namespace throng::ensemble {

// Cohorts by the kind of their runs.
using Cohorts = std::map<std::uint64_t, Cohort>;

std::size_t RunsIn(const Cohorts& cohorts);
std::uint64_t BytesIn(const Cohorts& cohorts);

// The runs that have not begun. It decides how many begin together, and which go alone.
class Queue {
 public:
  // `on_first_try` gets each run's outcome, once. The plan must outlive it.
  Queue(const Plan& plan, RunList runs, std::function<void(std::shared_ptr<Outcome>)> on_first_try);

  // Apart from those that are to go alone.
  bool empty() const { return !waiting_ && again_.empty() && next_ == runs_.size(); }
  bool has_loner() const { return !loners_.empty(); }

  // As many as there is room for beside these, by kind. It fails those that are refused, and sets
  // those aside that are too large to share the device.
  std::map<std::uint64_t, std::vector<Newcomer>> TakeNewcomers(const Cohorts& under_way);
  // Nothing if it is refused. With `may_wait`, it throws NoRoom rather than refuse it for that.
  std::optional<Newcomer> TakeLoner(bool may_wait);
  // Takes back a run whose stacking went wrong, to begin it again.
  void PutBack(const Displaced& run);

 private:
  std::shared_ptr<Outcome> Next();
  std::uint64_t Room(std::uint64_t bytes_under_way, std::uint64_t bytes_each) const;
  // Returns whether the next run is then waiting.
  bool PrepareNext(std::uint64_t room);

  const Plan& plan_;
  RunList runs_;
  std::function<void(std::shared_ptr<Outcome>)> on_first_try_;
  std::size_t next_ = 0;
  // The next run, if there was no room for it last time.
  std::optional<Newcomer> waiting_;
  std::deque<std::shared_ptr<Outcome>> again_;
  std::deque<std::shared_ptr<Outcome>> loners_;
  std::size_t most_at_once_;
  // How many were under way once the latest newcomers had joined.
  std::size_t last_batch_ = 0;
};

}  // namespace throng::ensemble
