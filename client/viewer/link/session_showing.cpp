// Which simulation the session shows, and getting it back after an outage.
#include <google/protobuf/util/message_differencer.h>

#include <QFileInfo>
#include <algorithm>
#include <utility>

#include "client/viewer/link/calls.h"
#include "client/viewer/link/feed.h"
#include "client/viewer/link/link.h"
#include "client/viewer/link/session.h"

namespace throng::viewer {
namespace {

bool Lists(const std::vector<v1::Simulation>& listing, const std::string& name) {
  return std::ranges::find(listing, name, &v1::Simulation::name) != listing.end();
}

const v1::Model* FindModel(const Server& server, const std::string& name) {
  const auto found = std::ranges::find(server.models, name, &v1::Model::name);
  return found == server.models.end() ? nullptr : &*found;
}

bool SameModel(const v1::Model& a, const v1::Model& b) {
  return google::protobuf::util::MessageDifferencer::Equals(a, b);
}

// A simulation's name may have dots, but only files' names have these.
bool IsPath(const std::string& name) {
  const QFileInfo file(QString::fromStdString(name));
  return file.exists() || name.find_first_of("/\\") != std::string::npos ||
         QStringList{"toml", "throng", "png"}.contains(file.suffix(), Qt::CaseInsensitive);
}

}  // namespace

const Origin* Session::origin() const {
  const auto own = own_.find(simulation_.name());
  return own != own_.end() && own->second.origin ? &*own->second.origin : nullptr;
}

void Session::Begin(const Opening& opening, const OnFailure& failed) {
  const auto choose = [this, opening, failed] {
    const std::string name = opening.name.empty() ? server_.models.front().name() : opening.name;
    const bool is_model = FindModel(server_, name) != nullptr;
    const bool as_it_is = !opening.has_overrides();
    if (as_it_is && opening.name.empty() && !listing_.empty()) {
      Join(listing_.front().name());
    } else if (opening.name.empty() && server_.watch_only) {
      SetState(state_, "This server has no simulation to watch yet.");
    } else if (as_it_is && (Lists(listing_, name) ||
                            !(is_model || IsPath(name) || server_.destination.is_private()))) {
      Enter(name, std::nullopt, failed);
    } else if (as_it_is && is_model) {
      JoinModel(name);
    } else {
      Opening source = opening;
      source.name = name;
      Open(source, failed);
    }
  };
  const auto list = [this, choose](const client::Remote& remote) -> Then {
    return [this, choose, listing = calls::List(remote)] {
      TakeListing(listing);
      choose();
    };
  };
  Run(Lane::kControl, list, failed);
}

void Session::Join(const std::string& name) { Enter(name, std::nullopt); }

void Session::JoinModel(const std::string& model) {
  if (live() && model == simulation_.model()) return;
  const auto existing = std::ranges::find(listing_, model, &v1::Simulation::model);
  if (existing != listing_.end()) {
    Join(existing->name());
  } else if (const v1::Model* known = FindModel(server_, model)) {
    Open({.name = model,
          .preset = server_.info.device().software() ? known->software_preset() : ""});
  }
}

void Session::StartPreset(const std::string& model, const std::string& preset) {
  if (live() && model == simulation_.model()) {
    PickPreset(preset);
    return;
  }
  const auto spare = std::ranges::find_if(
      own_, [&](const auto& own) { return own.second.model == model && !own.second.origin; });
  if (spare == own_.end()) {
    Open({.name = model, .preset = preset});
    return;
  }
  spare->second.parked = true;
  Run(Lane::kControl, [this, name = spare->first, preset](const client::Remote& remote) -> Then {
    calls::ApplyPreset(remote, name, preset);
    return [this, name] { Join(name); };
  });
}

void Session::Open(const Opening& source, OnFailure failed) {
  const auto start = [this, source, failed](const client::Remote& remote) -> Then {
    return [this, failed, started = calls::Start(remote, source)] {
      const bool checkpoint =
          started.origin && started.origin->saved_state && !started.simulation.has_replay();
      Enter(started.simulation.name(), Own{started.simulation.model(), !checkpoint, started.origin},
            failed);
      if (!started.warnings.empty()) Tell(&Listener::OnRefused, started.warnings);
    };
  };
  const QString file = QFileInfo(QString::fromStdString(source.name)).fileName();
  RunAs("Opening " + file.toStdString(), start, std::move(failed));
}

void Session::Delete(const std::string& name) {
  Run(Lane::kControl, [name](const client::Remote& remote) -> Then {
    calls::Delete(remote, name);
    return {};
  });
}

// Listings come through the same lane, so none that is older than the simulation can disown it.
void Session::Enter(const std::string& name, const std::optional<Own>& own,
                    const OnFailure& failed) {
  const auto describe = [this, name, own](const client::Remote& remote) -> Then {
    return [this, name, own, found = calls::Describe(remote, name)] {
      const bool again = !own && name == simulation_.name();
      if (name != simulation_.name()) ParkShown();
      if (own) own_[name] = *own;
      Show(found, again);
    };
  };
  Run(Lane::kControl, describe, failed);
}

void Session::Show(const Described& found, bool again) {
  feed_.reset();
  again = again && SameModel(found.model, model_);
  model_ = found.model;
  simulation_ = found.simulation;
  given_up_ = false;
  Tell(&Listener::OnJoined, model_, again);
  Tell(&Listener::OnSimulation, simulation_);

  const auto on_picture = [this](const std::shared_ptr<const client::Picture>& picture) {
    simulation_.set_step(picture->frame.step());
    Tell(&Listener::OnPicture, picture);
  };
  feed_ = std::make_unique<Feed>(
      link_->connection(), simulation_.name(), view_,
      Feed::Handlers{
          .on_simulation = std::bind_front(&Session::TakeSimulation, this),
          .on_picture = on_picture,
          .on_stats = [this](const v1::StatsRow& row) { Tell(&Listener::OnStats, row); },
          .on_refused = [this](const std::string& reason) { Tell(&Listener::OnRefused, reason); },
          .on_outage =
              [this](const std::string& reason) { SetState(State::kReconnecting, reason); },
          .on_end = std::bind_front(&Session::TakeEnd, this)});
  SetState(State::kOnline);

  const auto own = own_.find(simulation_.name());
  if (own != own_.end() && std::exchange(own->second.parked, false)) {
    Run(Lane::kControl, [name = own->first](const client::Remote& remote) -> Then {
      calls::Play(remote, name);
      return {};
    });
  }
  Poll();
}

void Session::ParkShown() {
  const auto own = own_.find(simulation_.name());
  if (!live() || own == own_.end() || simulation_.state() != v1::Simulation::STATE_PLAYING) return;
  own->second.parked = true;
  const auto pause = [name = own->first](const client::Remote& remote) -> Then {
    calls::Pause(remote, name);
    return {};
  };
  Run(Lane::kControl, pause, [](const Failure& /*failure*/) {});
}

void Session::TakeListing(std::vector<v1::Simulation> listing) {
  std::erase_if(listing, [&](const v1::Simulation& simulation) {
    return simulation.name().starts_with(kThumbnailPrefix) &&
           simulation.name() != simulation_.name();
  });
  listing_ = std::move(listing);
  // If such a name comes back, it is someone else's.
  std::erase_if(own_, [&](const auto& own) {
    return own.first != simulation_.name() && !Lists(listing_, own.first);
  });
  Tell(&Listener::OnListing, listing_);
  if (feed_ || recovering_) return;

  if (state_ == State::kReconnecting) {
    Recover();
  } else if (Lists(listing_, simulation_.name())) {
    Join(simulation_.name());
  } else if (simulation_.name().empty() && !trouble_.empty() && !listing_.empty()) {
    Join(listing_.front().name());
  }
}

void Session::TakeSimulation(const v1::Simulation& simulation) {
  // Listeners must not see the parameters of a model that they have not been told of.
  if (state_ != State::kReconnecting && simulation.reloads() != simulation_.reloads()) {
    Join(simulation.name());
    return;
  }
  simulation_ = simulation;
  if (state_ == State::kReconnecting) {
    SetState(State::kOnline);
    Recover();
  }
  Tell(&Listener::OnSimulation, simulation_);
}

void Session::TakeEnd(bool simulation_gone, const std::string& reason) {
  feed_.reset();
  if (!simulation_gone) {
    SetState(State::kReconnecting, reason);
  } else if (state_ == State::kReconnecting) {
    Recover();
  } else {
    given_up_ = true;
    own_.erase(simulation_.name());
    SetState(
        State::kOnline,
        "The simulation “" + simulation_.name() + "” was deleted.\n" +
            (server_.watch_only ? "Pick another." : "Pick another, or pick a model to start one."));
  }
}

// The server is back, and may be another one: with other models, and without the simulation.
void Session::Recover() {
  if (std::exchange(recovering_, true)) return;
  // That lane has a connection of its own.
  Run(Lane::kBulk, [](const client::Remote& remote) -> Then {
    calls::AwaitServer(remote);
    return {};
  });
  const Described lost{simulation_, model_};
  const std::string name = simulation_.name();
  const Own own{.model = simulation_.model(),
                .parked = simulation_.state() == v1::Simulation::STATE_PLAYING,
                .origin = origin() ? std::optional(*origin()) : std::nullopt};

  const auto recover = [=, this, destination = server_.destination,
                        given_up = given_up_](const client::Remote& remote) -> Then {
    const Server server = calls::Greet(remote, destination);
    std::string trouble = name.empty() ? "Pick a simulation or a model."
                                       : "The server has no simulation “" + name + "” now.";
    bool restored = false;
    if (!name.empty() && !given_up && !server.watch_only && !Lists(calls::List(remote), name)) {
      try {
        calls::Restore(remote, lost, own.origin);
        restored = true;
      } catch (const std::exception& error) {
        // Another viewer may have been quicker, which the listing will show.
        trouble += std::string("\nIt cannot be started again: ") + error.what();
      }
    }
    std::optional<Described> found;
    if (restored || Lists(calls::List(remote), name)) found = calls::Describe(remote, name);

    return [=, this] {
      recovering_ = false;
      server_ = server;
      if (name != simulation_.name()) return;
      if (!found) {
        given_up_ = true;
        own_.erase(name);
        feed_.reset();
        SetState(State::kOnline, trouble);
      } else if (restored) {
        own_[name] = own;
        Show(*found, true);
        if (own.parked) Play(lost.simulation.rate());
        Tell(&Listener::OnDone, "The server came back without “" + name +
                                    "”, so it has been started again with the same parameters.");
      } else if (feed_ && SameModel(found->model, model_)) {
        Tell(&Listener::OnJoined, model_, true);
        Tell(&Listener::OnStatus);
      } else {
        Show(*found, true);
      }
    };
  };
  Run(Lane::kControl, recover, [this, number = link_number_](const Failure& failure) {
    if (number != link_number_) return;
    recovering_ = false;
    if (!feed_) SetState(State::kReconnecting, failure.reason);
  });
}

}  // namespace throng::viewer
