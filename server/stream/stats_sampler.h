#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "server/base/reply.h"
#include "server/runtime/runner.h"
#include "server/runtime/weak.h"

namespace throng::stream {

// Adds the measuring of the present stats to the batch. The reply comes when that has run.
void MeasureStatsRow(const engine::Simulation& simulation, engine::Batch& batch,
                     Reply<v1::StatsRow> reply);

// Measures a changing simulation's stats a few times a second, once for all its subscribers. Use it
// on the GPU thread.
class StatsSampler : public engine::Observer, public std::enable_shared_from_this<StatsSampler> {
 public:
  // Rows come for as long as it is kept.
  struct Subscription {
    std::function<void(v1::StatsRow)> send;
    OnFailure fail;
    std::shared_ptr<StatsSampler> sampler;
  };

  explicit StatsSampler(engine::Runner& runner) : runner_(runner.weak_from_this()) {}

  bool Follows(const engine::Runner& runner) const { return runner_.lock().get() == &runner; }
  // Begins with the latest row.
  std::shared_ptr<Subscription> Subscribe(std::function<void(v1::StatsRow)> send, OnFailure fail);
  // Takes a sample as soon as it has rested from the last.
  void Refresh();

 private:
  void OnEvent(Event event) override;
  void Sample(engine::Runner& runner, engine::Batch& batch);
  void Publish(const v1::StatsRow& row);
  void EndRest();

  std::weak_ptr<engine::Runner> runner_;
  engine::WeakList<Subscription> subscriptions_;
  std::optional<v1::StatsRow> latest_;
  bool attached_ = false;
  bool stale_ = false;
  bool resting_ = false;
};

}  // namespace throng::stream
