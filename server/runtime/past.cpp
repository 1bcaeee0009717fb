#include "server/runtime/past.h"

#include "server/base/reply.h"

namespace throng::engine {
namespace {

// Of the time that steps take.
constexpr double kShareForSnapshots = 0.02;

// On the safe side: fresh main memory fills more slowly than any device's bus.
Seconds SnapshotCost(const Simulation& simulation) {
  constexpr double kBytesPerSecond = 2e9;
  return Seconds(0.001 + static_cast<double>(simulation.storage().bytes()) / kBytesPerSecond);
}

}  // namespace

std::shared_ptr<const Moment> Past::Before(std::uint64_t step) const {
  std::shared_ptr<const Moment> latest;
  std::shared_ptr<const Moment> earliest;
  for (const auto& moment : {first_, older_, newer_, visited_}) {
    if (!moment) continue;
    if (!earliest || moment->step() < earliest->step()) earliest = moment;
    if (moment->step() <= step && (!latest || moment->step() > latest->step())) latest = moment;
  }
  return latest ? latest : earliest;
}

// Snapshots are at least `reach` apart, so the older of two always lies far enough back.
void Past::KeepUp(const Simulation& present, std::uint64_t reach, Seconds step_cost, Lane& lane) {
  if (reach == 0) {
    older_ = newer_ = nullptr;
    return;
  }
  const std::uint64_t steps = present.step() - tried_at_;
  if (steps < reach || kShareForSnapshots * steps * step_cost < SnapshotCost(present)) return;
  tried_at_ = present.step();
  if (newer_) older_ = std::exchange(newer_, nullptr);
  IfPossible([&] {
    // Without room for a copy to go on from it, a snapshot is of no use.
    const Program& program = *present.program();
    Storage().CheckFits(program.device, program.limits, present.storage().layout());
    lane.Submit([&](Batch& batch) {
      batch.MarkAsSteps();
      newer_ =
          std::make_shared<Moment>(present, present.TakeSnapshot(batch.commands()), log_.size());
    });
  });
}

}  // namespace throng::engine
