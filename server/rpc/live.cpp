#include <algorithm>

#include "server/rpc/outbox.h"
#include "server/rpc/streams.h"
#include "server/stream/frame_feed.h"
#include "server/stream/stats_feed.h"

namespace throng::rpc {
namespace {

using engine::Runner;

class StatsCall : public WriteOutbox<v1::StreamStatsResponse>, public engine::Observer {
 public:
  StatsCall(engine::Scheduler& scheduler, std::uint64_t every)
      : scheduler_(scheduler), every_(every) {}

  void Follow(Runner& runner) {
    const auto send = [call = weak_from_this()](v1::StatsRow row) {
      v1::StreamStatsResponse message;
      *message.add_rows() = std::move(row);
      if (const auto self = call.lock()) self->Send(std::move(message));
    };
    feed_ = std::make_shared<stream::StatsFeed>(runner, every_, send, EndOnFailure());
    runner.Attach(Self<StatsCall>());
    feed_->Start();
  }

 private:
  static constexpr int kRowsPerMessage = 256;
  static constexpr std::size_t kLongestBacklog = 64;

  void OnNews(News) override { feed_->Refresh(); }
  void OnEnd(const Error& reason) override { End(StatusOf(reason)); }
  void OnStep(const engine::Simulation& simulation, engine::Batch& batch) override {
    feed_->OnStep(simulation, batch);
  }
  bool keeps_up() const override { return backlog() < kLongestBacklog; }

  // Recorded rows pile up, and a sample replaces the one before it.
  bool Merge(v1::StreamStatsResponse& message,
             std::deque<v1::StreamStatsResponse>& waiting) override {
    if (waiting.empty() || waiting.back().rows_size() == kRowsPerMessage) return false;
    if (every_ == 0) waiting.back().clear_rows();
    waiting.back().MergeFrom(message);
    return true;
  }

  void OnDrained() override { scheduler_.Wake(); }
  void OnClosed() override { scheduler_.Wake(); }

  engine::Scheduler& scheduler_;
  std::uint64_t every_;
  std::shared_ptr<stream::StatsFeed> feed_;
};

// Apart from reading and sending, all of it runs on the GPU thread.
class WatchCall : public Outbox<grpc::ServerBidiReactor<v1::WatchRequest, v1::WatchResponse>,
                                v1::WatchResponse>,
                  public engine::Observer {
 public:
  explicit WatchCall(Backend& backend) : backend_(backend) {}

  // The next message is read only when the last is dealt with, so a client cannot flood the thread.
  void ReadNext() {
    UnlessEnding([&] { StartRead(&request_); });
  }

 private:
  static constexpr std::size_t kLongestBacklog = 10'000;

  void OnReadDone(bool ok) override {
    if (!ok) {
      End(grpc::Status::OK);
      return;
    }
    const auto self = Self<WatchCall>();
    if (frames_) {
      backend_.scheduler.Post(EndOnFailure(), [self] { self->Handle(); });
    } else {
      backend_.scheduler.With(request_.name(), EndOnFailure(), [self](Runner& runner) {
        self->Follow(runner);
        self->Handle();
      });
    }
  }

  // A function that sends one kind of news, for as long as the call lasts.
  template <typename Payload>
  std::function<void(Payload)> Sender(Payload* (v1::WatchResponse::*field)()) {
    return [call = weak_from_this(), field](Payload payload) {
      v1::WatchResponse message;
      *(message.*field)() = std::move(payload);
      if (const auto self = call.lock()) self->Send(std::move(message));
    };
  }

  void Follow(Runner& runner) {
    runner_ = runner.weak_from_this();
    SendSimulation();
    frames_ = std::make_shared<stream::FrameFeed>(
        runner, backend_.pool, Sender(&v1::WatchResponse::mutable_frame), EndOnFailure());
    frames_->SetView(request_.view());
    request_.clear_view();
    stats_ = std::make_shared<stream::StatsFeed>(
        runner, 0, Sender(&v1::WatchResponse::mutable_stats), EndOnFailure());
    stats_->Start();
    runner.Attach(Self<WatchCall>());
  }

  void Handle() {
    const auto runner = runner_.lock();
    if (!runner) return;
    if (backlog() > kLongestBacklog) {
      throw Error(Error::Code::kTooLarge, "{} receipts are unread; read the stream", backlog());
    }
    if (request_.has_view()) {
      Attempt(
          [&](const std::exception& failure) {
            SendReceipt(0, runner->simulation().step(), failure.what());
          },
          [&] { frames_->SetView(request_.view()); });
    }
    if (request_.ack() > 0) frames_->Ack(request_.ack());
    if (request_.has_command()) {
      Obey(*runner);
    } else {
      ReadNext();
    }
  }

  void Obey(Runner& runner) {
    last_command_id_ = request_.command_id();
    const auto refuse = [&](const std::exception& failure) {
      SendReceipt(last_command_id_, runner.simulation().step(), failure.what());
      // The values as they really are, for a client that has shown its edit already.
      SendSimulation();
      ReadNext();
    };
    const auto confirm = [self = Self<WatchCall>()](const v1::Simulation& applied) {
      self->SendReceipt(self->last_command_id_, applied.step(), "");
      self->ReadNext();
    };
    Attempt(refuse, [&] { runner.Apply(request_.command(), confirm, this); });
  }

  void SendReceipt(std::uint64_t command_id, std::uint64_t step, const char* error) {
    v1::WatchResponse message;
    v1::Receipt& receipt = *message.mutable_receipt();
    receipt.set_command_id(command_id);
    receipt.set_step(step);
    receipt.set_error(error);
    Send(std::move(message));
  }

  void SendSimulation() {
    v1::WatchResponse message;
    message.set_last_command_id(last_command_id_);
    *message.mutable_simulation() = runner_.lock()->Describe();
    Send(std::move(message));
  }

  void OnNews(News news) override {
    if (news != News::kStepped) SendSimulation();
    if (news == News::kStatus) return;
    frames_->Refresh();
    stats_->Refresh();
  }

  void OnEnd(const Error& reason) override { End(StatusOf(reason)); }

  // A client that lags needs only the newest description and stats.
  bool Merge(v1::WatchResponse& message, std::deque<v1::WatchResponse>& waiting) override {
    if (message.has_simulation() || message.has_stats()) {
      std::erase_if(waiting,
                    [&](const auto& old) { return old.news_case() == message.news_case(); });
    }
    return false;
  }

  void OnClosed() override {
    backend_.scheduler.Post(EndOnFailure(), [self = Self<WatchCall>()] {
      if (const auto runner = self->runner_.lock()) runner->ReleasePointerOf(self.get());
    });
  }

  Backend& backend_;
  v1::WatchRequest request_;
  std::weak_ptr<Runner> runner_;
  std::shared_ptr<stream::FrameFeed> frames_;
  std::shared_ptr<stream::StatsFeed> stats_;
  std::uint64_t last_command_id_ = 0;
};

}  // namespace

grpc::ServerWriteReactor<v1::StreamStatsResponse>* ServeStats(
    Backend& backend, const v1::StreamStatsRequest& request) {
  const auto call = StatsCall::Open<StatsCall>(backend.scheduler, request.every());
  backend.scheduler.With(request.name(), call->EndOnFailure(),
                         [call](Runner& runner) { call->Follow(runner); });
  return call.get();
}

grpc::ServerBidiReactor<v1::WatchRequest, v1::WatchResponse>* ServeWatch(Backend& backend) {
  const auto call = WatchCall::Open<WatchCall>(backend);
  call->ReadNext();
  return call.get();
}

}  // namespace throng::rpc
