// The StreamStats call, which either samples a simulation's stats or records them.

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "server/base/name_lookup.h"
#include "server/rpc/handlers.h"
#include "server/rpc/stats_recording.h"
#include "server/rpc/view_slot.h"
#include "server/stream/stats_sampler.h"

namespace throng::rpc {
namespace {

using engine::Runner;
using StatsOutbox = StatsRecording::Reader;

constexpr std::size_t kLongestRecorderName = 64;
// As `rows_received`: the client wants no more.
constexpr std::uint64_t kAllRows = std::numeric_limits<std::uint64_t>::max();

// The recordings that outlive their calls, by the names of their simulation and their recorder.
// Every server has its own GPU thread, and no other thread touches them.
using RecordingKey = std::pair<std::string, std::string>;
thread_local std::map<RecordingKey, std::shared_ptr<StatsRecording>> named_recordings;

// There are no more of them than there can be calls, so the one that goes has no reader.
void MakeRoomForRecording(const Limits& limits) {
  if (named_recordings.size() < limits.views) return;
  named_recordings.erase(std::ranges::min_element(
      named_recordings, {}, [](const auto& entry) { return entry.second->unread_since(); }));
}

class SamplingCall : public StatsOutbox, public engine::Observer {
 public:
  explicit SamplingCall(Backend& backend) : backend_(backend) {}

  void Follow(Runner& runner, const v1::StreamStatsRequest& request) {
    if (!request.recorder().empty()) throw Invalid("recorder needs an `every` above 0");
    slot_.Take(backend_.limits);
    const auto send = [call = weak_from_this()](v1::StatsRow row) {
      v1::StreamStatsResponse message;
      *message.add_rows() = std::move(row);
      if (const auto self = call.lock()) self->Send(std::move(message));
    };
    samples_ = std::make_shared<stream::StatsSampler>(runner)->Subscribe(send, EndOnFailure());
    runner.Attach(Self<SamplingCall>());
  }

 private:
  // The sampler sees to the other events.
  void OnEvent(Event event) override {
    if (event == Event::kStatusChanged) samples_->sampler->Refresh();
  }
  void OnEnd(const Error& reason) override { End(StatusOf(reason)); }

  // A sample replaces the one before it.
  void DropOutdated(const v1::StreamStatsResponse&,
                    std::deque<v1::StreamStatsResponse>& waiting) override {
    waiting.clear();
  }

  Backend& backend_;
  ViewSlot slot_;
  std::shared_ptr<stream::StatsSampler::Subscription> samples_;
};

class RecordingCall : public StatsOutbox {
 public:
  explicit RecordingCall(Backend& backend) : backend_(backend) {}

  void Follow(Runner& runner, const v1::StreamStatsRequest& request) {
    if (request.recorder().size() > kLongestRecorderName) {
      throw Invalid("recorder must be up to {} bytes long", kLongestRecorderName);
    }
    std::erase_if(named_recordings, [](const auto& entry) { return entry.second->orphaned(); });
    const RecordingKey key(runner.name(), request.recorder());
    if (request.rows_received() == kAllRows) return Forget(key);
    slot_.Take(backend_.limits);
    const auto found = named_recordings.find(key);
    found == named_recordings.end() ? Begin(runner, key, request) : Resume(found->second, request);
  }

 private:
  void Begin(Runner& runner, const RecordingKey& key, const v1::StreamStatsRequest& request) {
    if (request.rows_received() > 0) {
      throw Error(Error::Code::kPrecondition,
                  "the simulation '{}' has no recorder {} to go on with; one without a reader is "
                  "dropped when its room is needed",
                  runner.name(), Quoted(request.recorder()));
    }
    const bool named = !request.recorder().empty();
    recording_ =
        std::make_shared<StatsRecording>(backend_.scheduler, runner, request.every(), named);
    recording_->SendTo(shared_from_this(), 0);
    recording_->Start();
    if (!named) return;
    MakeRoomForRecording(backend_.limits);
    named_recordings.emplace(key, recording_);
  }

  void Resume(const std::shared_ptr<StatsRecording>& recording,
              const v1::StreamStatsRequest& request) {
    if (request.every() != recording->every()) {
      throw Invalid("every must stay {} for the recorder {}, not {}", recording->every(),
                    Quoted(request.recorder()), request.every());
    }
    recording->SendTo(shared_from_this(), request.rows_received());
    recording_ = recording;
  }

  void Forget(const RecordingKey& key) {
    if (const auto entry = named_recordings.extract(key)) entry.mapped()->Stop(grpc::Status::OK);
    End(grpc::Status::OK);
  }

  void OnDrained() override {
    backend_.scheduler.Post(EndOnFailure(), [self = Self<RecordingCall>()] {
      if (self->recording_) self->recording_->SendMore();
    });
  }

  void OnClosed() override {
    backend_.scheduler.Post(EndOnFailure(), [self = Self<RecordingCall>()] {
      if (const auto recording = std::exchange(self->recording_, {})) recording->Lose(*self);
    });
  }

  Backend& backend_;
  ViewSlot slot_;
  // Only the GPU thread uses it.
  std::shared_ptr<StatsRecording> recording_;
};

template <typename Call>
StatsOutbox* Serve(Backend& backend, const v1::StreamStatsRequest& request) {
  const auto call = StatsOutbox::Open<Call>(backend);
  backend.scheduler.With(request.name(), call->EndOnFailure(),
                         [call, request](Runner& runner) { call->Follow(runner, request); });
  return call.get();
}

}  // namespace

Writer<v1::StreamStatsResponse>* ServeStats(Backend& backend,
                                            const v1::StreamStatsRequest& request) {
  return request.every() == 0 ? Serve<SamplingCall>(backend, request)
                              : Serve<RecordingCall>(backend, request);
}

}  // namespace throng::rpc
