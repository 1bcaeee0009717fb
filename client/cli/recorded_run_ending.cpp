// What a run leaves behind, whether it reaches its last step or is cut off.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <stop_token>

#include "client/cli/recorded_run.h"
#include "client/cli/terminal.h"
#include "client/lib/calls/periodic_task.h"
#include "client/lib/calls/saving.h"

namespace throng::cli {
namespace {

using client::CallError;

// The stats are not kept until then, and the user may lose patience and insist.
constexpr std::chrono::seconds kLongestHalt(5);

}  // namespace

// What took longest to make comes first, and the picture last.
void RecordedRun::Finish() {
  const auto write = [&](client::Output* output, const std::function<void()>& fill) {
    Fill(output, fill);
    outputs_.Commit(output);
  };
  const std::string& name = source_.name();
  outputs_.Commit(outputs_.stats);
  for (client::StateFile* file : outputs_.trajectories) outputs_.Commit(file);
  write(outputs_.video, [&] { video_->Finish(); });
  write(outputs_.save, [&] { WriteSave(remote_); });
  for (client::StateFile* file : outputs_.last_state) {
    write(file, [&] { file->Fill(remote_, name); });
  }
  write(outputs_.image,
        [&] { client::WritePicture(remote_, name, view_, still_options_, *outputs_.image); });
  KeepUnfinished();
}

void RecordedRun::Salvage(const std::exception& error) {
  const bool interrupted = remote_.stop().stop_requested();
  const auto* call = dynamic_cast<const CallError*>(&error);
  std::string cause = interrupted ? "interrupted" : error.what();
  bool cut_off = dynamic_cast<const client::Outage*>(&error) != nullptr;
  bool sound = call == nullptr ||
               (call->code() != grpc::UNAVAILABLE && call->code() != grpc::FAILED_PRECONDITION);
  const auto is_open = [this](const client::Output* output) { return outputs_.IsOpen(output); };
  const bool wants_state =
      is_open(outputs_.save) || std::ranges::any_of(outputs_.last_state, is_open);
  if (sound && (recorder_ || wants_state)) {
    try {
      const std::optional<std::uint64_t> step = Halt();
      if (step && interrupted) cause += fmt::format(" at step {}", *step);
      if (!step) Remark("waiting for the server to answer; Ctrl-C again gives up");
    } catch (const std::exception& failure) {
      if (interrupted) cause += fmt::format("; {}", failure.what());
      cut_off = dynamic_cast<const client::Outage*>(&failure) != nullptr;
      sound = dynamic_cast<const CallError*>(&failure) == nullptr;
    }
  }
  outputs_.KeepPartial(outputs_.stats);
  for (client::StateFile* file : outputs_.trajectories) outputs_.KeepPartial(file);
  video_.reset();
  outputs_.KeepPartial(outputs_.video);
  if (sound) KeepState();
  KeepUnfinished();

  std::string message = outputs_.DescribeTrouble(cause);
  if (cut_off || outputs_.LacksState()) message += LeaveOnServer();
  if (call != nullptr && !interrupted) throw CallError(call->code(), message);
  throw std::runtime_error(message);
}

// Stops the simulation, and brings the stats up to that step. Returns nothing if that takes too
// long.
std::optional<std::uint64_t> RecordedRun::Halt() {
  std::stop_source deadline;
  const std::jthread timer =
      client::RepeatEvery(kLongestHalt, [&](const std::stop_token&) { deadline.request_stop(); });
  const Remote remote(remote_.connection(), deadline.get_token());
  try {
    const std::uint64_t step =
        remote.Call(&Stub::Pause, Named<v1::PauseRequest>(source_.name())).simulation().step();
    if (recorder_ && !stepped_ && step > recorder_->first_step()) recorder_->CatchUp(remote, step);
    return step;
  } catch (const CallError&) {
    if (!deadline.stop_requested()) throw;
    return std::nullopt;
  }
}

// Only a second Ctrl-C stops these calls.
void RecordedRun::KeepState() {
  const Remote remote(remote_.connection(), {});
  const auto write = [&](client::Output* output, const std::function<void()>& fill) {
    if (!outputs_.IsOpen(output)) return;
    try {
      fill();
      stepped_ ? outputs_.Commit(output) : outputs_.KeepPartial(output);
    } catch (const std::exception& error) {
      outputs_.Fail(output, error.what());
    }
  };
  write(outputs_.save, [&] { WriteSave(remote); });
  for (client::StateFile* file : outputs_.last_state) {
    write(file, [&] { file->Fill(remote, source_.name()); });
  }
}

void RecordedRun::KeepUnfinished() {
  // Waits for the frames that are being written.
  video_.reset();
  outputs_.KeepPartial(outputs_.video);
  outputs_.KeepPartial(outputs_.stats);
  for (client::StateFile* file : outputs_.trajectories) outputs_.KeepPartial(file);
  outputs_.KeepPartial(outputs_.save);
  for (client::StateFile* file : outputs_.last_state) outputs_.KeepPartial(file);
  outputs_.KeepPartial(outputs_.image);
}

std::string RecordedRun::LeaveOnServer() {
  if (remote_.is_private() || !source_.simulation().lease().keeps) return "";
  source_.Keep();
  return fmt::format(
      "; if the server is still running, `throng save {} FILE` fetches the state within a day",
      source_.name());
}

void RecordedRun::WriteSave(const Remote& remote) const {
  if (!client::NamesScene(outputs_.save->path())) {
    client::WriteCheckpoint(remote, source_.name(), *outputs_.save);
    return;
  }
  auto request = Named<v1::SaveSceneRequest>(source_.name());
  request.set_history(true);
  if (view_.has_camera()) *request.mutable_camera() = view_.camera();
  client::WriteScene(remote, request, *outputs_.save);
}

}  // namespace throng::cli
