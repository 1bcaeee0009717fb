#include "client/viewer/link/simulation_stream.h"

#include <utility>

#include "client/viewer/link/post.h"

namespace throng::viewer {

SimulationStream::SimulationStream(const client::Connection& connection,
                                   const std::string& simulation, const v1::View& view,
                                   Handlers handlers)
    : handlers_(std::move(handlers)), stream_(connection, simulation, view, Forwarders()) {}

void SimulationStream::SetView(const v1::View& view) {
  v1::WatchRequest request;
  *request.mutable_view() = view;
  stream_.Send(std::move(request));
}

void SimulationStream::Send(const v1::Command& command) {
  v1::WatchRequest request;
  request.set_command_id(++command_id_);
  *request.mutable_command() = command;
  edits_.Add(command_id_, command.parameters());
  stream_.Send(std::move(request));
}

client::WatchStream::Handlers SimulationStream::Forwarders() {
  const auto on_response = [this](const v1::WatchResponse& response) {
    Post(inbox_, [this, response] { Receive(response); });
  };
  const auto on_picture = [this](client::Picture decoded) {
    auto picture = std::make_shared<const client::Picture>(std::move(decoded));
    Post(inbox_, [this, picture] { handlers_.on_picture(picture); });
  };
  const auto on_outage = [this](const std::string& reason) {
    Post(inbox_, [this, reason] {
      edits_ = {};
      handlers_.on_outage(reason);
    });
  };
  const auto on_end = [this](const client::WatchStream::Ending& ending) {
    Post(inbox_, [end = handlers_.on_end, ending] { end(ending); });
  };
  return {.on_response = on_response,
          .on_picture = on_picture,
          .on_outage = on_outage,
          .on_end = on_end};
}

void SimulationStream::Receive(const v1::WatchResponse& response) {
  if (response.has_simulation()) {
    simulation_ = response.simulation();
    edits_.SettleThrough(response.last_command_id());
    handlers_.on_simulation(edits_.LaidOver(simulation_));
  } else if (response.has_stats()) {
    handlers_.on_stats(response.stats());
  } else if (!response.receipt().error().empty()) {
    edits_.Withdraw(response.receipt().command_id());
    handlers_.on_simulation(edits_.LaidOver(simulation_));
    handlers_.on_refused(response.receipt().error());
  }
}

}  // namespace throng::viewer
