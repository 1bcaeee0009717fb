#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "server/base/reply.h"
#include "server/runtime/runner.h"
#include "server/runtime/weak_list.h"
#include "server/stream/stats_feed.h"

namespace throng::stream {

// Samples a simulation's stats once for all who watch it. Use it on the GPU thread.
class StatsBoard : public engine::Observer, public std::enable_shared_from_this<StatsBoard> {
 public:
  // Rows come for as long as it is kept.
  struct Subscription {
    std::function<void(v1::StatsRow)> send;
    OnFailure fail;
    std::shared_ptr<StatsBoard> board;
  };

  explicit StatsBoard(engine::Runner& runner) : runner_(runner.weak_from_this()) {}

  bool Shows(const engine::Runner& runner) const { return runner_.lock().get() == &runner; }
  // Begins with the latest row.
  std::shared_ptr<Subscription> Subscribe(std::function<void(v1::StatsRow)> send, OnFailure fail);

 private:
  void Start();
  void OnEvent(Event event) override;

  std::weak_ptr<engine::Runner> runner_;
  std::shared_ptr<StatsFeed> feed_;
  std::optional<v1::StatsRow> latest_;
  engine::WeakList<Subscription> subscriptions_;
};

}  // namespace throng::stream
