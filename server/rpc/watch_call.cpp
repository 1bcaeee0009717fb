// The Watch call: frames, stats and descriptions go out; views, acks and commands come in.

#include "server/base/printable.h"
#include "server/rpc/handlers.h"
#include "server/rpc/outbox.h"
#include "server/rpc/view_slot.h"
#include "server/stream/frame_feed.h"
#include "server/stream/stats_sampler.h"

namespace throng::rpc {
namespace {

using engine::Runner;

// Apart from reading and sending, all of it runs on the GPU thread.
class WatchCall : public Outbox<WatchReactor, v1::WatchResponse>, public engine::Observer {
 public:
  WatchCall(Backend& backend, Rights rights) : backend_(backend), rights_(rights) {}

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
    arrived_ = Clock::now();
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
    slot_.Take(backend_.limits);
    runner_ = runner.weak_from_this();
    SendSimulation();
    frames_ = std::make_shared<stream::FrameFeed>(
        runner, backend_.views, Sender(&v1::WatchResponse::mutable_frame), EndOnFailure());
    SetView();
    request_.clear_view();
    stats_ = backend_.views.SamplerFor(runner)->Subscribe(Sender(&v1::WatchResponse::mutable_stats),
                                                          EndOnFailure());
    runner.Attach(Self<WatchCall>());
  }

  // The id of a message that has both belongs to its command.
  std::uint64_t ViewId() const { return request_.has_command() ? 0 : request_.command_id(); }
  void SetView() { frames_->SetView(request_.view(), ViewId()); }

  void Handle() {
    const auto runner = runner_.lock();
    if (!runner) return;
    if (backlog() > kLongestBacklog) {
      throw Error(Error::Code::kTooLarge, "{} receipts are unread; read the stream", backlog());
    }
    if (request_.has_view()) {
      Attempt(
          [&](const std::exception& failure) {
            SendReceipt(ViewId(), runner->simulation().step(), failure.what());
          },
          [&] { SetView(); });
    }
    if (request_.ack() > 0) {
      frames_->Acknowledge({.sequence = request_.ack(),
                            .held = Seconds(request_.held_milliseconds() / 1000),
                            .decode_time = Seconds(request_.decode_milliseconds() / 1000)},
                           arrived_);
    }
    if (request_.has_command()) {
      ApplyCommand(*runner);
    } else {
      ReadNext();
    }
  }

  void ApplyCommand(Runner& runner) {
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
    Attempt(refuse, [&] {
      if (const grpc::Status allowed = Gate::Check(rights_, Rights::kChange); !allowed.ok()) {
        throw Invalid("{}", allowed.error_message());
      }
      frames_->ExpectCommand(last_command_id_);
      runner.Apply(request_.command(), {confirm, EndOnFailure()}, this);
    });
  }

  void SendReceipt(std::uint64_t command_id, std::uint64_t step, const char* error) {
    v1::WatchResponse message;
    v1::Receipt& receipt = *message.mutable_receipt();
    receipt.set_command_id(command_id);
    receipt.set_step(step);
    receipt.set_error(Printable(error));
    Send(std::move(message));
  }

  void SendSimulation() {
    v1::WatchResponse message;
    message.set_last_command_id(last_command_id_);
    *message.mutable_simulation() = runner_.lock()->Describe();
    Send(std::move(message));
  }

  void OnEvent(Event event) override {
    if (event != Event::kStepped) SendSimulation();
  }

  void OnEnd(const Error& reason) override { End(StatusOf(reason)); }

  // A client that lags needs only the newest description and stats.
  void DropOutdated(const v1::WatchResponse& message,
                    std::deque<v1::WatchResponse>& waiting) override {
    if (!message.has_simulation() && !message.has_stats()) return;
    std::erase_if(waiting, [&](const auto& old) { return old.news_case() == message.news_case(); });
  }

  void OnClosed() override {
    backend_.scheduler.Post(EndOnFailure(), [self = Self<WatchCall>()] {
      self->frames_.reset();
      self->stats_.reset();
      if (const auto runner = self->runner_.lock()) runner->ReleasePointerOf(self.get());
    });
  }

  Backend& backend_;
  Rights rights_;
  ViewSlot slot_;
  v1::WatchRequest request_;
  Clock::time_point arrived_;
  std::weak_ptr<Runner> runner_;
  std::shared_ptr<stream::FrameFeed> frames_;
  std::shared_ptr<stream::StatsSampler::Subscription> stats_;
  std::uint64_t last_command_id_ = 0;
};

}  // namespace

WatchReactor* ServeWatch(Backend& backend, Rights rights) {
  const auto call = WatchCall::Open<WatchCall>(backend, rights);
  call->ReadNext();
  return call.get();
}

}  // namespace throng::rpc
