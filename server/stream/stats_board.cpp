#include "server/stream/stats_board.h"

#include <utility>

namespace throng::stream {

std::shared_ptr<StatsBoard::Subscription> StatsBoard::Subscribe(
    std::function<void(v1::StatsRow)> send, OnFailure fail) {
  auto subscription = std::make_shared<Subscription>(
      Subscription{std::move(send), std::move(fail), shared_from_this()});
  subscriptions_.Add(subscription);
  if (latest_) subscription->send(*latest_);
  if (!feed_) Start();
  return subscription;
}

void StatsBoard::Start() {
  const auto send = [board = weak_from_this()](const v1::StatsRow& row) {
    const auto self = board.lock();
    if (!self) return;
    self->latest_ = row;
    for (const auto& subscription : self->subscriptions_.Live()) subscription->send(row);
  };
  const auto fail = [board = weak_from_this()](const std::exception& failure) {
    const auto self = board.lock();
    if (!self) return;
    for (const auto& subscription : self->subscriptions_.Live()) subscription->fail(failure);
  };
  const auto runner = runner_.lock();
  runner->Attach(shared_from_this());
  feed_ = std::make_shared<StatsFeed>(*runner, 0, send, fail);
  feed_->Start();
}

void StatsBoard::OnEvent(Event event) {
  if (event != Event::kStatusChanged) feed_->Refresh();
}

}  // namespace throng::stream
