#include "server/stream/stats_sampler.h"

#include <algorithm>
#include <utility>

namespace throng::stream {
namespace {

constexpr Seconds kLeastRest{0.1};
// Resting this many times as long as a sample took keeps sampling to 2 % of the device's time.
constexpr double kRestPerWork = 49;
constexpr Seconds kLongestRest{1};

}  // namespace

void MeasureStatsRow(const engine::Simulation& simulation, engine::Batch& batch,
                     Reply<v1::StatsRow> reply) {
  batch.Then([reply = std::move(reply), step = simulation.step(),
              stats = simulation.MeasureStats(batch.commands())] {
    Attempt(reply.fail, [&] {
      v1::StatsRow row;
      row.set_step(step);
      *row.mutable_stats() = stats();
      reply.succeed(std::move(row));
    });
  });
}

std::shared_ptr<StatsSampler::Subscription> StatsSampler::Subscribe(
    std::function<void(v1::StatsRow)> send, OnFailure fail) {
  auto subscription = std::make_shared<Subscription>(
      Subscription{std::move(send), std::move(fail), shared_from_this()});
  subscriptions_.Add(subscription);
  if (latest_) subscription->send(*latest_);
  if (!std::exchange(attached_, true)) {
    runner_.lock()->Attach(shared_from_this());
    Refresh();
  }
  return subscription;
}

void StatsSampler::OnEvent(Event event) {
  if (event != Event::kStatusChanged) Refresh();
}

void StatsSampler::Refresh() {
  stale_ = true;
  const auto runner = runner_.lock();
  if (!runner || resting_) return;
  stale_ = false;
  resting_ = true;
  try {
    runner->lane().Submit([&](engine::Batch& batch) { Sample(*runner, batch); });
  } catch (const std::exception& failure) {
    for (const auto& subscription : subscriptions_.Live()) subscription->fail(failure);
  }
}

void StatsSampler::Sample(engine::Runner& runner, engine::Batch& batch) {
  // Those who only watch go on watching, so that they can reset it.
  const OnFailure show = [watched = runner_](const std::exception& failure) {
    if (const auto live = watched.lock()) live->ShowWarning(failure.what());
  };
  MeasureStatsRow(runner.simulation(), batch, {engine::Weakly(this, &StatsSampler::Publish), show});
  batch.Then(
      [&thread = runner.thread(), &batch, end_rest = engine::Weakly(this, &StatsSampler::EndRest)] {
        const Seconds rest = std::clamp(kRestPerWork * batch.busy(), kLeastRest, kLongestRest);
        thread.PostAt(After(Clock::now(), rest), end_rest);
      });
}

void StatsSampler::Publish(const v1::StatsRow& row) {
  latest_ = row;
  for (const auto& subscription : subscriptions_.Live()) subscription->send(row);
}

void StatsSampler::EndRest() {
  resting_ = false;
  if (stale_) Refresh();
}

}  // namespace throng::stream
