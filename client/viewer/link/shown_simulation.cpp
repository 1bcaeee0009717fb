#include "client/viewer/link/shown_simulation.h"

#include <google/protobuf/util/message_differencer.h>

#include <QFileInfo>
#include <algorithm>
#include <functional>
#include <utility>

#include "client/viewer/logic/parameters.h"
#include "client/viewer/logic/presets.h"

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

// A job for a call whose effect comes back on the stream.
template <typename Call, typename... Arguments>
Job Calling(Call call, Arguments... arguments) {
  return [=](const client::Remote& remote) -> Then {
    call(remote, arguments...);
    return {};
  };
}

}  // namespace

ShownSimulation::ShownSimulation(ServerConnection& connection) : connection_(connection) {
  connection.Subscribe(this);
}

ShownSimulation::~ShownSimulation() { Park(); }

const Origin* ShownSimulation::origin() const {
  const auto own = own_.find(simulation_.name());
  return own != own_.end() && own->second.origin ? &*own->second.origin : nullptr;
}

void ShownSimulation::Begin(const Opening& opening, OnFailure failed) {
  if (opening.name.empty()) failed = {};
  const auto choose = [this, opening, failed] {
    const Server& server = connection_.server();
    const std::vector<v1::Simulation>& listing = connection_.listing();
    const std::string name = opening.name.empty() ? server.models.front().name() : opening.name;
    const bool is_model = FindModel(server, name) != nullptr;
    const bool as_it_is = !opening.has_overrides();
    if (as_it_is && opening.name.empty() && !listing.empty()) {
      Join(listing.front().name());
    } else if (opening.name.empty() && server.watch_only) {
      trouble_ = "This server has no simulation to watch yet.";
      listeners_.Tell(&SimulationListener::OnStatus);
    } else if (as_it_is && (Lists(listing, name) ||
                            !(is_model || IsPath(name) || server.destination.is_private()))) {
      Enter(name, std::nullopt, failed);
    } else if (as_it_is && is_model) {
      JoinModel(name);
    } else {
      Opening source = opening;
      source.name = name;
      Open(source, failed);
    }
  };
  connection_.List(choose, failed);
}

void ShownSimulation::Join(const std::string& name) { Enter(name, std::nullopt); }

void ShownSimulation::JoinModel(const std::string& model) {
  if (live() && model == simulation_.model()) return;
  const Server& server = connection_.server();
  const std::vector<v1::Simulation>& listing = connection_.listing();
  const auto existing = std::ranges::find(listing, model, &v1::Simulation::model);
  if (existing != listing.end()) {
    Join(existing->name());
  } else if (const v1::Model* known = FindModel(server, model)) {
    Open({.name = model, .preset = StartingPreset(*known, server.info.device().software())});
  }
}

void ShownSimulation::StartPreset(const std::string& model, const std::string& preset) {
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
  connection_.Run(Lane::kControl,
                  [this, name = spare->first, preset](const client::Remote& remote) -> Then {
                    calls::ApplyPreset(remote, name, preset);
                    return [this, name] { Join(name); };
                  });
}

void ShownSimulation::Open(const Opening& source, OnFailure failed) {
  const auto start = [this, source, failed](const client::Remote& remote) -> Then {
    return [this, failed, started = calls::Start(remote, source)] {
      const bool checkpoint =
          started.origin && started.origin->saved_state && !started.simulation.has_replay();
      Enter(started.simulation.name(), Own{started.simulation.model(), !checkpoint, started.origin},
            failed);
      if (!started.warnings.empty()) connection_.ReportRefusal(started.warnings);
    };
  };
  const QString file = QFileInfo(QString::fromStdString(source.name)).fileName();
  connection_.RunAs("Opening " + file.toStdString(), start, std::move(failed));
}

// Listings come through the same lane, so none that is older than the simulation can disown it.
void ShownSimulation::Enter(const std::string& name, const std::optional<Own>& own,
                            const OnFailure& failed) {
  const auto describe = [this, name, own](const client::Remote& remote) -> Then {
    return [this, name, own, found = calls::Describe(remote, name)] {
      const bool again = !own && name == simulation_.name();
      if (name != simulation_.name()) Park();
      if (own) own_[name] = *own;
      Show(found, again);
    };
  };
  connection_.Run(Lane::kControl, describe, failed);
}

void ShownSimulation::Show(const calls::Described& found, bool again) {
  stream_.reset();
  again = again && SameModel(found.model, model_);
  model_ = found.model;
  simulation_ = found.simulation;
  trouble_.clear();
  given_up_ = false;
  listeners_.Tell(&SimulationListener::OnJoined, model_, again);
  listeners_.Tell(&SimulationListener::OnSimulation, simulation_);

  const auto on_picture = [this](const std::shared_ptr<const client::Picture>& picture) {
    simulation_.set_step(picture->frame.step());
    listeners_.Tell(&SimulationListener::OnPicture, picture);
  };
  const auto on_stats = [this](const v1::StatsRow& row) {
    listeners_.Tell(&SimulationListener::OnStats, row);
  };
  stream_ = connection_.Watch(
      simulation_.name(), view_,
      {.on_simulation = std::bind_front(&ShownSimulation::TakeSimulation, this),
       .on_picture = on_picture,
       .on_stats = on_stats,
       .on_refused = std::bind_front(&ServerConnection::ReportRefusal, &connection_),
       .on_outage = std::bind_front(&ServerConnection::MarkLost, &connection_),
       .on_end = std::bind_front(&ShownSimulation::TakeEnd, this)});
  connection_.MarkOnline();

  const auto own = own_.find(simulation_.name());
  if (own != own_.end() && std::exchange(own->second.parked, false)) {
    connection_.Run(Lane::kControl, Calling(calls::Play, own->first, std::nullopt));
  }
  connection_.Poll();
}

void ShownSimulation::Park() {
  const auto own = own_.find(simulation_.name());
  if (!live() || own == own_.end() || simulation_.state() != v1::Simulation::STATE_PLAYING) return;
  own->second.parked = true;
  connection_.Run(Lane::kControl, Calling(calls::Pause, own->first),
                  [](const Failure& /*failure*/) {});
}

void ShownSimulation::OnListing(const std::vector<v1::Simulation>& listing) {
  // If such a name comes back, it is someone else's.
  std::erase_if(own_, [&](const auto& own) {
    return own.first != simulation_.name() && !Lists(listing, own.first);
  });
  if (stream_ || connection_.recovering()) return;

  if (connection_.reconnecting()) return Recover();
  if (cannot_watch_) return;
  if (Lists(listing, simulation_.name())) {
    Join(simulation_.name());
  } else if (simulation_.name().empty() && !trouble_.empty() && !listing.empty()) {
    Join(listing.front().name());
  }
}

void ShownSimulation::OnLeaving() {
  Park();
  stream_.reset();
}

void ShownSimulation::OnArrived(bool again) {
  if (again) {
    Recover();
    return;
  }
  own_.clear();
  simulation_.Clear();
  trouble_.clear();
  given_up_ = cannot_watch_ = false;
}

void ShownSimulation::TakeSimulation(const v1::Simulation& simulation) {
  // Listeners must not see the parameters of a model that they have not been told of.
  if (!connection_.reconnecting() && simulation.reloads() != simulation_.reloads()) {
    Join(simulation.name());
    return;
  }
  simulation_ = simulation;
  if (connection_.reconnecting()) {
    connection_.MarkOnline();
    Recover();
  }
  listeners_.Tell(&SimulationListener::OnSimulation, simulation_);
}

void ShownSimulation::TakeEnd(const client::WatchStream::Ending& ending) {
  stream_.reset();
  cannot_watch_ = ending.call_missing;
  if (cannot_watch_) {
    GiveUp(ending.reason);
  } else if (!ending.simulation_gone) {
    connection_.MarkLost(ending.reason);
  } else if (connection_.reconnecting()) {
    Recover();
  } else {
    const bool watch_only = connection_.server().watch_only;
    GiveUp("The simulation “" + simulation_.name() + "” was deleted.\n" +
           (watch_only ? "Pick another." : "Pick another, or pick a model to start one."));
  }
}

// The server is back, and may be another one: with other models, and without the simulation.
void ShownSimulation::Recover() {
  const calls::Described lost{simulation_, model_};
  const std::string name = simulation_.name();
  const Own own{.model = simulation_.model(),
                .parked = simulation_.state() == v1::Simulation::STATE_PLAYING,
                .origin = origin() ? std::optional(*origin()) : std::nullopt};

  const auto restore = [=, this, given_up = given_up_](const client::Remote& remote,
                                                       const Server& server) -> Then {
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
    std::optional<calls::Described> found;
    if (restored || Lists(calls::List(remote), name)) found = calls::Describe(remote, name);

    return [=, this] {
      if (name != simulation_.name()) return;
      if (!found) {
        GiveUp(trouble);
      } else if (restored) {
        own_[name] = own;
        Show(*found, true);
        if (own.parked) Play(lost.simulation.rate());
        connection_.ReportDone("The server came back without “" + name +
                               "”, so it has been started again with the same parameters.");
      } else if (stream_ && SameModel(found->model, model_)) {
        listeners_.Tell(&SimulationListener::OnJoined, model_, true);
      } else {
        Show(*found, true);
      }
    };
  };
  connection_.Recover(restore);
}

void ShownSimulation::GiveUp(const std::string& trouble) {
  given_up_ = true;
  trouble_ = trouble;
  own_.erase(simulation_.name());
  stream_.reset();
  connection_.MarkOnline();
}

void ShownSimulation::SetView(const v1::View& view) {
  view_ = view;
  if (stream_) stream_->SetView(view);
}

void ShownSimulation::Acknowledge(const client::Picture& picture) {
  if (stream_) stream_->Acknowledge(picture);
}

void ShownSimulation::Edit(const v1::ParameterChange& change) {
  if (!live()) return;
  listeners_.Tell(&SimulationListener::OnEdit, KeysTouchedBy(model_, change));
  SetParameters(change);
}

void ShownSimulation::PickPreset(const std::string& preset) {
  v1::ParameterChange change;
  change.set_preset(preset);
  change.set_reset(true);
  Edit(change);
}

void ShownSimulation::Mutate() {
  v1::ParameterChange drawn;
  for (const v1::Parameter& parameter : model_.parameters()) {
    if (!parameter.mutate().empty()) (*drawn.mutable_params())[parameter.name()] = {};
  }
  listeners_.Tell(&SimulationListener::OnEdit, KeysTouchedBy(model_, drawn));
  connection_.Run(Lane::kControl, Calling(calls::Mutate, simulation_.name()));
}

void ShownSimulation::SetParameters(const v1::ParameterChange& change) {
  if (!live()) return;
  for (const auto& [key, value] : change.params()) (*simulation_.mutable_params())[key] = value;
  v1::Command command;
  *command.mutable_parameters() = change;
  Send(command);
}

void ShownSimulation::SetPointer(const v1::Pointer& pointer) {
  v1::Command command;
  *command.mutable_pointer() = pointer;
  Send(command);
}

void ShownSimulation::Reset(std::optional<uint64_t> seed) {
  v1::Command command;
  v1::Restart& restart = *command.mutable_restart();
  if (seed) restart.set_seed(*seed);
  Send(command);
}

void ShownSimulation::Play(double rate) {
  connection_.Run(Lane::kControl, Calling(calls::Play, simulation_.name(), rate));
}

void ShownSimulation::Pause() {
  connection_.Run(Lane::kControl, Calling(calls::Pause, simulation_.name()));
}

void ShownSimulation::Step() {
  connection_.Run(Lane::kControl, Calling(calls::Step, simulation_.name(), 1));
}

void ShownSimulation::Send(const v1::Command& command) {
  if (live()) stream_->Send(command);
}

}  // namespace throng::viewer
