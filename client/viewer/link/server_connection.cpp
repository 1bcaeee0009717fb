#include "client/viewer/link/server_connection.h"

#include <QFileInfo>
#include <algorithm>
#include <chrono>
#include <utility>

#include "client/lib/remote.h"
#include "client/viewer/link/calls.h"
#include "client/viewer/link/link.h"
#include "client/viewer/link/post.h"

namespace throng::viewer {
namespace {

constexpr std::chrono::seconds kPollInterval(1);
constexpr int kStallMilliseconds = 3000;
// Logins that fail are spaced ever more widely, so that the host does not take them for an attack.
constexpr int kFirstRedialMilliseconds = 1000;
constexpr int kMostDoublings = 5;
constexpr int kForgiveMilliseconds = 120'000;
constexpr int kMostPorters = 16;

}  // namespace

ServerConnection::ServerConnection() {
  porters_.setMaxThreadCount(kMostPorters);
  QObject::connect(&poll_timer_, &QTimer::timeout, [this] { Poll(); });
  poll_timer_.start(kPollInterval);
}

ServerConnection::~ServerConnection() {
  dial_stop_.request_stop();
  link_.reset();
  porters_.waitForDone();
}

void ServerConnection::Connect(const Destination& destination, Then connected, OnFailure failed) {
  if (!link_) SetState(State::kConnecting);
  const auto arrive = [this, connected = std::move(connected)](Server server) {
    server_ = std::move(server);
    watched_.clear();
    listeners_.Tell(&ConnectionListener::OnArrived, false);
    TakeListing({});
    SetState(State::kOnline);
    connected();
  };
  Dial(destination, arrive, [this, failed](const Failure& failure) {
    if (!link_) SetState(State::kOffline);
    failed ? failed(failure) : Refuse(failure);
  });
}

void ServerConnection::CancelConnect() {
  dial_stop_.request_stop();
  dialling_ = false;
  if (!link_) SetState(State::kOffline);
}

void ServerConnection::Dial(const Destination& destination, std::function<void(Server)> connected,
                            OnFailure failed) {
  std::exchange(dial_stop_, {}).request_stop();
  dialling_ = true;
  const std::stop_token stop = dial_stop_.get_token();
  const auto adopt = [this, stop, connected = std::move(connected)](std::shared_ptr<Link> link,
                                                                    const Server& server) {
    if (stop.stop_requested()) {
      Discard(std::move(link));
      return;
    }
    listeners_.Tell(&ConnectionListener::OnLeaving);
    Discard(std::exchange(link_, std::move(link)));
    ++link_number_;
    poll_age_.invalidate();
    dialling_ = recovering_ = false;
    connected(server);
  };
  porters_.start([this, destination, stop, adopt, failed = std::move(failed)] {
    try {
      auto link = std::make_shared<Link>(destination, stop);
      const Server server = calls::Greet(client::Remote(link->connection(), stop), destination);
      Post(inbox_,
           [adopt, link = std::move(link), server]() mutable { adopt(std::move(link), server); });
    } catch (const std::exception& error) {
      Post(inbox_, [this, stop, failed, failure = Failure::Of(error)] {
        if (stop.stop_requested()) return;
        dialling_ = false;
        failed(failure);
      });
    }
  });
}

void ServerConnection::Discard(std::shared_ptr<Link> link) {
  if (link) porters_.start([link = std::move(link)]() mutable { link.reset(); });
}

void ServerConnection::Run(Lane lane, Job job, OnFailure failed) {
  if (!failed) failed = std::bind_front(&ServerConnection::Refuse, this);
  if (!link_) {
    failed({.reason = "there is no connection to a server"});
    return;
  }
  link_->Enqueue(lane, [this, number = link_number_, job = std::move(job),
                        failed = std::move(failed)](const client::Remote& remote) {
    Then then;
    try {
      then = job(remote);
    } catch (const std::exception& error) {
      then = std::bind_front(failed, Failure::Of(error));
    }
    if (!then) return;
    Post(inbox_, [this, number, then, failed] {
      if (number == link_number_) {
        then();
      } else {
        failed({.kind = Failure::Kind::kCutShort, .reason = "the viewer has left that server"});
      }
    });
  });
}

void ServerConnection::RunAs(const std::string& activity, Job job, OnFailure failed) {
  const auto finish = [this, entry = activities_.insert(activities_.end(), activity)] {
    activities_.erase(entry);
    listeners_.Tell(&ConnectionListener::OnConnectionStatus);
  };
  listeners_.Tell(&ConnectionListener::OnConnectionStatus);
  const auto run = [finish, job = std::move(job)](const client::Remote& remote) -> Then {
    return [finish, then = job(remote)] {
      finish();
      if (then) then();
    };
  };
  Run(Lane::kBulk, run, [this, finish, failed = std::move(failed)](const Failure& failure) {
    finish();
    failed ? failed(failure) : Refuse(failure);
  });
}

void ServerConnection::Save(const std::string& path,
                            std::function<void(const client::Remote&)> write) {
  const std::string file = QFileInfo(QString::fromStdString(path)).fileName().toStdString();
  const auto save = [this, file, write = std::move(write)](const client::Remote& remote) -> Then {
    write(remote);
    return [this, file] {
      --saves_;
      ReportDone("Saved " + file);
    };
  };
  ++saves_;
  RunAs("Saving " + file, save, [this, file](const Failure& failure) {
    --saves_;
    ReportRefusal(file + " was not saved: " + failure.reason);
  });
}

void ServerConnection::ReportRefusal(const std::string& reason) {
  listeners_.Tell(&ConnectionListener::OnRefused, reason);
}

void ServerConnection::ReportDone(const std::string& message) {
  listeners_.Tell(&ConnectionListener::OnDone, message);
}

void ServerConnection::Poll() {
  if (!link_ || recovering_) return;
  if (poll_age_.isValid()) {
    if (state_ == State::kOnline && poll_age_.hasExpired(kStallMilliseconds)) {
      SetState(State::kStalled);
    }
    return;
  }
  poll_age_.start();
  const auto list = [this, lost = !online()](const client::Remote& remote) -> Then {
    if (lost) calls::AwaitServer(remote);
    return [this, listing = calls::List(remote)] {
      poll_age_.invalidate();
      if (state_ == State::kStalled) SetState(State::kOnline);
      TakeListing(listing);
    };
  };
  Run(Lane::kControl, list, [this, number = link_number_](const Failure& failure) {
    if (number != link_number_) return;
    poll_age_.invalidate();
    // A stream that is still open reports its own outage.
    if (online() && !stream_.expired()) return;
    MarkLost(failure.reason);
    RedialIfDue();
  });
}

void ServerConnection::List(Then listed, OnFailure failed) {
  const auto list = [this, listed = std::move(listed)](const client::Remote& remote) -> Then {
    return [this, listed, listing = calls::List(remote)] {
      TakeListing(listing);
      listed();
    };
  };
  Run(Lane::kControl, list, std::move(failed));
}

std::shared_ptr<SimulationStream> ServerConnection::Watch(const std::string& simulation,
                                                          const v1::View& view,
                                                          SimulationStream::Handlers handlers) {
  auto stream = std::make_shared<SimulationStream>(link_->connection(), simulation, view,
                                                   std::move(handlers));
  stream_ = stream;
  watched_ = simulation;
  return stream;
}

void ServerConnection::Recover(std::function<Then(const client::Remote&, const Server&)> restore) {
  if (std::exchange(recovering_, true)) return;
  // That lane has a connection of its own.
  Run(Lane::kBulk, [](const client::Remote& remote) -> Then {
    calls::AwaitServer(remote);
    return {};
  });
  const auto recover = [this, destination = server_.destination,
                        restore = std::move(restore)](const client::Remote& remote) -> Then {
    const Server server = calls::Greet(remote, destination);
    return [this, server, then = restore(remote, server)] {
      recovering_ = false;
      server_ = server;
      if (then) then();
      listeners_.Tell(&ConnectionListener::OnConnectionStatus);
    };
  };
  Run(Lane::kControl, recover, [this, number = link_number_](const Failure& failure) {
    if (number != link_number_) return;
    recovering_ = false;
    if (stream_.expired()) MarkLost(failure.reason);
  });
}

void ServerConnection::RedialIfDue() {
  if (dialling_ || !link_->IsBeyondRepair()) return;
  if (!redial_age_.isValid() || redial_age_.hasExpired(kForgiveMilliseconds)) redials_ = 0;
  const int pause = kFirstRedialMilliseconds << std::min(redials_, kMostDoublings);
  if (redials_ > 0 && !redial_age_.hasExpired(pause)) return;
  ++redials_;
  redial_age_.start();
  Dial(
      server_.destination,
      [this](const Server& /*server*/) { listeners_.Tell(&ConnectionListener::OnArrived, true); },
      [this](const Failure& failure) { MarkLost(failure.reason); });
}

void ServerConnection::TakeListing(std::vector<v1::Simulation> listing) {
  std::erase_if(listing, [&](const v1::Simulation& simulation) {
    return simulation.name().starts_with(calls::kThumbnailPrefix) && simulation.name() != watched_;
  });
  listing_ = std::move(listing);
  listeners_.Tell(&ConnectionListener::OnListing, listing_);
}

void ServerConnection::SetState(State state, const std::string& outage) {
  state_ = state;
  outage_ = outage;
  listeners_.Tell(&ConnectionListener::OnConnectionStatus);
}

void ServerConnection::Refuse(const Failure& failure) {
  if (failure.kind != Failure::Kind::kCutShort) ReportRefusal(failure.reason);
}

}  // namespace throng::viewer
