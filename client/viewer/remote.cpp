#include "client/viewer/remote.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "client/lib/watch_stream.h"
#include "client/viewer/pending_edits.h"

namespace throng::viewer {
namespace {

constexpr std::chrono::seconds kPollInterval(1);
constexpr int kFarewellMilliseconds = 1000;

// Runs a function on the inbox's thread, unless the inbox is destroyed first.
void Post(QObject& inbox, std::function<void()> function) {
  QMetaObject::invokeMethod(&inbox, std::move(function), Qt::QueuedConnection);
}

}  // namespace

// One stream and all that belongs to it. Destroying it drops its undelivered news as well.
class Remote::Feed {
 public:
  explicit Feed(Remote& remote)
      : remote_(remote),
        stream_(remote.calls_.connection(), remote.simulation_.name(), remote.view_,
                {.on_response = [this](const auto& response) { Forward(response); },
                 .on_end = [this](const auto& ending) { End(ending); }}) {}

  bool ended() const { return ended_; }
  PendingEdits& edits() { return edits_; }
  uint64_t NextCommandId() { return ++command_id_; }
  void Send(v1::WatchRequest request) { stream_.Send(std::move(request)); }

 private:
  // Forward and End run on the stream's thread.
  void Forward(const v1::WatchResponse& response) {
    if (!response.has_frame()) {
      Post(inbox_, [this, response] { remote_.Receive(response); });
    } else if (std::optional<client::Picture> decoded = decoder_.Add(response.frame())) {
      auto picture = std::make_shared<const client::Picture>(std::move(*decoded));
      Post(inbox_, [this, picture] { remote_.listener_.OnPicture(picture); });
    }
  }

  void End(const client::WatchStream::Ending& ending) {
    Post(inbox_, [this, ending] {
      ended_ = true;
      remote_.listener_.OnLost(ending.simulation_gone, ending.reason);
    });
  }

  Remote& remote_;
  PendingEdits edits_;
  uint64_t command_id_ = 0;
  bool ended_ = false;
  QObject inbox_;
  client::FrameDecoder decoder_;
  client::WatchStream stream_;  // Last, because its thread uses the others.
};

Remote::Remote(const client::Connection& connection, Listener& listener)
    : listener_(listener), calls_(connection) {
  worker_.setMaxThreadCount(1);
  QObject::connect(&poll_timer_, &QTimer::timeout, [this] { Poll(); });
  poll_timer_.start(kPollInterval);
}

Remote::~Remote() {
  feed_.reset();
  Enqueue([this] { ParkIfOwn(joined_); });
  worker_.waitForDone(kFarewellMilliseconds);
  calls_.Cancel();
  worker_.waitForDone();
}

void Remote::Join(const std::string& simulation) {
  Enqueue([this, simulation] { SwitchTo(simulation); });
}

void Remote::JoinModel(const std::string& model, const std::string& preset) {
  Enqueue([this, model, preset] {
    const std::vector<v1::Simulation> existing = calls_.ListSimulations();
    const auto match = std::ranges::find(existing, model, &v1::Simulation::model);
    if (match != existing.end()) {
      SwitchTo(match->name());
      return;
    }
    const std::string name = calls_.Create(model, preset);
    created_.insert(name);
    parked_.insert(name);
    SwitchTo(name);
  });
}

void Remote::SetView(const v1::View& view) {
  view_ = view;
  v1::WatchRequest request;
  *request.mutable_view() = view;
  if (feed_) feed_->Send(std::move(request));
}

void Remote::Acknowledge(uint64_t sequence) {
  v1::WatchRequest request;
  request.set_ack(sequence);
  if (feed_) feed_->Send(std::move(request));
}

void Remote::SetParameters(const v1::ParameterChange& change) {
  v1::Command command;
  *command.mutable_parameters() = change;
  Send(command);
}

void Remote::SetPointer(const v1::Pointer& pointer) {
  v1::Command command;
  *command.mutable_pointer() = pointer;
  Send(command);
}

void Remote::Reset() {
  v1::Command command;
  command.mutable_restart();
  Send(command);
}

void Remote::Play(double rate) {
  Enqueue([this, name = simulation_.name(), rate] { calls_.Play(name, rate); });
}

void Remote::Pause() {
  Enqueue([this, name = simulation_.name()] { calls_.Pause(name); });
}

void Remote::Step() {
  Enqueue([this, name = simulation_.name()] { calls_.Step(name); });
}

void Remote::Mutate() {
  Enqueue([this, name = simulation_.name()] { calls_.Mutate(name); });
}

void Remote::Enqueue(std::function<void()> job) {
  worker_.start([this, job = std::move(job)] {
    try {
      job();
    } catch (const std::exception& error) {
      Reply([this, reason = std::string(error.what())] { listener_.OnRefused(reason); });
    }
  });
}

void Remote::Reply(std::function<void()> reply) { Post(inbox_, std::move(reply)); }

// Keeps the list of simulations fresh, and rejoins a lost one as soon as it is on that list.
void Remote::Poll() {
  if (std::exchange(polling_, true)) return;
  const std::string lost = feed_ && feed_->ended() ? simulation_.name() : "";
  Enqueue([this, lost] {
    try {
      const std::vector<v1::Simulation> listing = calls_.ListSimulations();
      Reply([this, listing] { listener_.OnListing(listing); });
      const auto gone = [&](const std::string& name) {
        return std::ranges::find(listing, name, &v1::Simulation::name) == listing.end();
      };
      // If such a name comes back, it is someone else's.
      std::erase_if(created_, gone);
      std::erase_if(parked_, gone);
      if (lost == joined_ && !gone(lost)) SwitchTo(lost);
    } catch (const std::exception&) {
      // The stream reports an outage, once. All that follows here is that nothing can be joined.
      Reply([this] { listener_.OnListing({}); });
    }
    Reply([this] { polling_ = false; });
  });
}

void Remote::SwitchTo(const std::string& name) {
  const v1::Simulation simulation = calls_.GetSimulation(name);
  const v1::Model model = calls_.GetModel(simulation.model());
  const std::string previous = std::exchange(joined_, name);
  Reply([this, simulation, model] { Open(simulation, model); });
  if (parked_.erase(name) > 0) calls_.Play(name);
  if (previous != name) ParkIfOwn(previous);
}

void Remote::ParkIfOwn(const std::string& name) {
  if (!created_.contains(name)) return;
  const std::vector<v1::Simulation> listing = calls_.ListSimulations();
  const auto own = std::ranges::find(listing, name, &v1::Simulation::name);
  if (own == listing.end() || own->state() != v1::Simulation::STATE_PLAYING) return;
  calls_.Pause(name);
  parked_.insert(name);
}

void Remote::Open(const v1::Simulation& simulation, const v1::Model& model) {
  feed_.reset();
  simulation_ = simulation;
  listener_.OnJoined(model);
  listener_.OnSimulation(simulation);
  feed_ = std::make_unique<Feed>(*this);
  Poll();
}

void Remote::Receive(const v1::WatchResponse& response) {
  PendingEdits& edits = feed_->edits();
  if (response.has_simulation()) {
    simulation_ = response.simulation();
    edits.SettleThrough(response.last_command_id());
    listener_.OnSimulation(edits.LaidOver(simulation_));
  } else if (response.has_stats()) {
    listener_.OnStats(response.stats());
  } else if (!response.receipt().error().empty()) {
    edits.Withdraw(response.receipt().command_id());
    listener_.OnSimulation(edits.LaidOver(simulation_));
    listener_.OnRefused(response.receipt().error());
  }
}

void Remote::Send(const v1::Command& command) {
  if (!feed_) return;
  v1::WatchRequest request;
  request.set_command_id(feed_->NextCommandId());
  *request.mutable_command() = command;
  feed_->edits().Add(request.command_id(), command.parameters());
  feed_->Send(std::move(request));
}

}  // namespace throng::viewer
