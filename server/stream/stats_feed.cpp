#include "server/stream/stats_feed.h"

#include <algorithm>
#include <utility>

namespace throng::stream {
namespace {

constexpr Seconds kLeastRest{0.1};
// Resting this many times as long as a sample took keeps sampling to 2 % of the device's time.
constexpr double kRestPerWork = 49;
constexpr Seconds kLongestRest{1};

}  // namespace

StatsFeed::StatsFeed(engine::Runner& runner, std::uint64_t every,
                     std::function<void(v1::StatsRow)> send, OnFailure fail)
    : runner_(runner.weak_from_this()),
      every_(every),
      first_step_(runner.simulation().step()),
      send_(std::move(send)),
      fail_(std::move(fail)) {}

void StatsFeed::Start() {
  stale_ = true;
  SampleIfReady();
}

void StatsFeed::Refresh() {
  if (every_ == 0) Start();
}

void StatsFeed::OnStep(const engine::Simulation& simulation, engine::Batch& batch) {
  if (every_ > 0 && simulation.step() % every_ == first_step_ % every_) Measure(simulation, batch);
}

void StatsFeed::SampleIfReady() {
  const auto runner = runner_.lock();
  if (runner && stale_ && !resting_) Attempt(fail_, [&] { Sample(*runner); });
}

void StatsFeed::Sample(engine::Runner& runner) {
  stale_ = false;
  resting_ = true;
  engine::GpuThread& thread = runner.thread();
  runner.lane().Submit([&](engine::Batch& batch) {
    Measure(runner.simulation(), batch);
    batch.Then([&thread, &batch, feed = weak_from_this()] {
      const Seconds rest = std::clamp(kRestPerWork * batch.busy(), kLeastRest, kLongestRest);
      thread.PostAt(After(Clock::now(), rest), [feed] {
        if (const auto self = feed.lock()) {
          self->resting_ = false;
          self->SampleIfReady();
        }
      });
    });
  });
}

void StatsFeed::Measure(const engine::Simulation& simulation, engine::Batch& batch) const {
  const engine::Reductions& reductions = simulation.program()->reductions;
  // Those who only watch go on watching, so that they can reset it.
  const OnFailure show = [watched = runner_](const std::exception& failure) {
    if (const auto runner = watched.lock()) runner->ShowWarning(failure.what());
  };
  batch.Then([send = send_, fail = every_ == 0 ? show : fail_, program = simulation.program(),
              step = simulation.step(),
              reading = reductions.MeasureStats(simulation.Record(batch.commands()))] {
    Attempt(fail, [&] {
      v1::StatsRow row;
      row.set_step(step);
      *row.mutable_stats() = program->reductions.StatsFrom(reading);
      send(std::move(row));
    });
  });
}

}  // namespace throng::stream
