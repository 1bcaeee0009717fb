// The session's link to its server: connecting, jobs, and noticing that it has gone.
#include "client/viewer/link/session.h"

#include <QFileInfo>
#include <algorithm>
#include <chrono>
#include <utility>

#include "client/lib/remote.h"
#include "client/viewer/link/calls.h"
#include "client/viewer/link/feed.h"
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

Session::Session() {
  porters_.setMaxThreadCount(kMostPorters);
  QObject::connect(&poll_timer_, &QTimer::timeout, [this] { Poll(); });
  poll_timer_.start(kPollInterval);
}

Session::~Session() {
  dial_stop_.request_stop();
  ParkShown();
  feed_.reset();
  link_.reset();
  porters_.waitForDone();
}

void Session::Connect(const Destination& destination, const Opening& opening, Then connected,
                      OnFailure failed) {
  if (!link_) SetState(State::kConnecting);
  const auto arrive = [this, opening, connected = std::move(connected), failed](Server server) {
    server_ = std::move(server);
    own_.clear();
    simulation_.Clear();
    given_up_ = false;
    TakeListing({});
    SetState(State::kOnline);
    if (connected) connected();
    Begin(opening, opening.name.empty() ? OnFailure() : failed);
  };
  Dial(destination, arrive, [this, failed](const Failure& failure) {
    if (!link_) SetState(State::kOffline);
    failed ? failed(failure) : Refuse(failure);
  });
}

void Session::CancelConnect() {
  dial_stop_.request_stop();
  dialling_ = false;
  if (!link_) SetState(State::kOffline);
}

void Session::Dial(const Destination& destination, std::function<void(Server)> connected,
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
    ParkShown();
    feed_.reset();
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

void Session::Discard(std::shared_ptr<Link> link) {
  if (link) porters_.start([link = std::move(link)]() mutable { link.reset(); });
}

void Session::Run(Lane lane, Job job, OnFailure failed) {
  if (!failed) failed = std::bind_front(&Session::Refuse, this);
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

void Session::RunAs(const std::string& activity, Job job, OnFailure failed) {
  const auto finish = [this, entry = activities_.insert(activities_.end(), activity)] {
    activities_.erase(entry);
    Tell(&Listener::OnStatus);
  };
  Tell(&Listener::OnStatus);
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

void Session::Save(const std::string& path, std::function<void(const client::Remote&)> write) {
  const std::string file = QFileInfo(QString::fromStdString(path)).fileName().toStdString();
  const auto save = [this, file, write = std::move(write)](const client::Remote& remote) -> Then {
    write(remote);
    return [this, file] {
      --saves_;
      Tell(&Listener::OnDone, "Saved " + file);
    };
  };
  ++saves_;
  RunAs("Saving " + file, save, [this, file](const Failure& failure) {
    --saves_;
    Tell(&Listener::OnRefused, file + " was not saved: " + failure.reason);
  });
}

// Keeps the list of simulations fresh, and finds out whether the server is there.
void Session::Poll() {
  if (!link_ || recovering_) return;
  if (poll_age_.isValid()) {
    if (state_ == State::kOnline && poll_age_.hasExpired(kStallMilliseconds)) {
      SetState(State::kStalled, trouble_);
    }
    return;
  }
  poll_age_.start();
  const auto list = [this, lost = !online()](const client::Remote& remote) -> Then {
    if (lost) calls::AwaitServer(remote);
    return [this, listing = calls::List(remote)] {
      poll_age_.invalidate();
      if (state_ == State::kStalled) SetState(State::kOnline, trouble_);
      TakeListing(listing);
    };
  };
  Run(Lane::kControl, list, [this, number = link_number_](const Failure& failure) {
    if (number != link_number_) return;
    poll_age_.invalidate();
    // A stream that is still open reports its own outage.
    if (live()) return;
    SetState(State::kReconnecting, failure.reason);
    RedialIfDue();
  });
}

void Session::RedialIfDue() {
  if (dialling_ || !link_->IsBeyondRepair()) return;
  if (!redial_age_.isValid() || redial_age_.hasExpired(kForgiveMilliseconds)) redials_ = 0;
  const int pause = kFirstRedialMilliseconds << std::min(redials_, kMostDoublings);
  if (redials_ > 0 && !redial_age_.hasExpired(pause)) return;
  ++redials_;
  redial_age_.start();
  Dial(
      server_.destination, [this](const Server& /*server*/) { Recover(); },
      [this](const Failure& failure) { SetState(State::kReconnecting, failure.reason); });
}

void Session::SetState(State state, const std::string& trouble) {
  state_ = state;
  trouble_ = trouble;
  Tell(&Listener::OnStatus);
}

void Session::Refuse(const Failure& failure) {
  if (failure.kind != Failure::Kind::kCutShort) Tell(&Listener::OnRefused, failure.reason);
}

}  // namespace throng::viewer
