// What the session does to the simulation that it shows.
#include "client/viewer/link/calls.h"
#include "client/viewer/link/feed.h"
#include "client/viewer/link/session.h"
#include "client/viewer/logic/parameters.h"

namespace throng::viewer {
namespace {

// A job for a call whose effect comes back on the stream.
template <typename Call, typename... Arguments>
Session::Job Calling(Call call, Arguments... arguments) {
  return [=](const client::Remote& remote) -> Session::Then {
    call(remote, arguments...);
    return {};
  };
}

}  // namespace

void Session::SetView(const v1::View& view) {
  view_ = view;
  if (feed_) feed_->SetView(view);
}

void Session::Acknowledge(const client::Picture& picture) {
  if (feed_) feed_->Acknowledge(picture);
}

void Session::Edit(const v1::ParameterChange& change) {
  if (!live()) return;
  Tell(&Listener::OnEdit, KeysTouchedBy(model_, change));
  SetParameters(change);
}

void Session::PickPreset(const std::string& preset) {
  v1::ParameterChange change;
  change.set_preset(preset);
  change.set_reset(true);
  Edit(change);
}

void Session::Mutate() {
  v1::ParameterChange drawn;
  for (const v1::Parameter& parameter : model_.parameters()) {
    if (!parameter.mutate().empty()) (*drawn.mutable_params())[parameter.name()] = {};
  }
  Tell(&Listener::OnEdit, KeysTouchedBy(model_, drawn));
  Run(Lane::kControl, Calling(calls::Mutate, simulation_.name()));
}

void Session::SetParameters(const v1::ParameterChange& change) {
  if (!live()) return;
  for (const auto& [key, value] : change.params()) (*simulation_.mutable_params())[key] = value;
  v1::Command command;
  *command.mutable_parameters() = change;
  Send(command);
}

void Session::SetPointer(const v1::Pointer& pointer) {
  v1::Command command;
  *command.mutable_pointer() = pointer;
  Send(command);
}

void Session::Reset(std::optional<uint64_t> seed) {
  v1::Command command;
  v1::Restart& restart = *command.mutable_restart();
  if (seed) restart.set_seed(*seed);
  Send(command);
}

void Session::Play(double rate) {
  Run(Lane::kControl, Calling(calls::Play, simulation_.name(), rate));
}

void Session::Pause() { Run(Lane::kControl, Calling(calls::Pause, simulation_.name())); }

void Session::Step() { Run(Lane::kControl, Calling(calls::Step, simulation_.name(), 1)); }

void Session::Send(const v1::Command& command) {
  if (live()) feed_->Send(command);
}

}  // namespace throng::viewer
