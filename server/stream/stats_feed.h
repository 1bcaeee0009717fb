#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "server/base/reply.h"
#include "server/runtime/runner.h"

namespace throng::stream {

// The stats of one simulation, for one client. Use it on the GPU thread.
class StatsFeed : public std::enable_shared_from_this<StatsFeed> {
 public:
  // With `every` above 0 it records a row each time that many steps have passed. With 0 it samples
  // the latest state a few times a second.
  StatsFeed(engine::Runner& runner, std::uint64_t every, std::function<void(v1::StatsRow)> send,
            OnFailure fail);

  // Sends the present row.
  void Start();
  // The state has changed.
  void Refresh();
  // A step has been recorded into the batch.
  void OnStep(const engine::Simulation& simulation, engine::Batch& batch);

 private:
  void SampleIfReady();
  void Sample(engine::Runner& runner);
  void Measure(const engine::Simulation& simulation, engine::Batch& batch) const;

  std::weak_ptr<engine::Runner> runner_;
  std::uint64_t every_;
  std::uint64_t first_step_;
  std::function<void(v1::StatsRow)> send_;
  OnFailure fail_;
  bool stale_ = false;
  bool resting_ = false;
};

}  // namespace throng::stream
