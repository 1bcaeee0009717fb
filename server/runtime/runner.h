#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "server/base/reply.h"
#include "server/runtime/gpu_thread.h"
#include "server/runtime/lease.h"
#include "server/runtime/observer.h"
#include "server/runtime/playback.h"
#include "server/runtime/replay.h"
#include "server/runtime/rerun.h"
#include "server/runtime/weak.h"
#include "server/simulation/reload.h"
#include "server/simulation/simulation.h"
#include "server/simulation/stop_condition.h"

namespace throng::engine {

// What to measure when describing a simulation.
struct Detail {
  bool stats = false;
  bool hash = false;
};

// The condition that ends a job early, and what is known of it.
struct Until {
  StopCondition condition;
  // Whether it has been judged at the step that the job has reached.
  bool judged = false;
  bool met = false;
  // Whether measuring the stats has failed.
  bool unmeasurable = false;
};

struct StepJob {
  std::uint64_t steps = 0;
  Detail detail;
  Reply<v1::Simulation> reply;
  // Asked between batches.
  std::function<bool()> cancelled;
  // If set, the steps are timed, and it is given the timings of each batch.
  std::function<void(const std::vector<gpu::Timing>&)> on_timings;
  // If set, each step waits for the verdict on the one before, so that none is done too many.
  std::shared_ptr<Until> until;
};

// A named simulation on a server: whether it plays, who waits for steps, and who watches. Use it
// on the GPU thread only. A method that throws Error has changed nothing.
class Runner : public std::enable_shared_from_this<Runner> {
 public:
  // Submits the making of its first state. It is paused.
  static std::shared_ptr<Runner> Create(const std::string& name, const Archive& start, Lease lease,
                                        GpuThread& thread);

  const std::string& name() const { return lane_->owner(); }
  const Simulation& simulation() const { return simulation_; }
  const Replay& replay() const { return replay_; }
  Lease& lease() { return lease_; }
  Lane& lane() const { return *lane_; }
  GpuThread& thread() const { return thread_; }
  bool failed() const { return !failure_.empty(); }
  // Whether it is playing or has been asked for steps.
  bool running() const { return playback_.playing() || !jobs_.empty(); }
  // Whether its lease has run out, and nobody has set it going again.
  bool abandoned() const { return lease_.kept() && !running(); }
  v1::Simulation Describe() const;
  void Inspect(Detail detail, const Reply<v1::Simulation>& reply);
  // Call it before drawing, so that the picture's own batch can be dropped.
  void BakeTextures() const;
  // Shows a problem to those who watch, until the next reset or reload.
  void ShowWarning(const std::string& warning);

  // The reply is the simulation as the command left it. If the command gave the device real work,
  // that comes only once the work is done, so that a client cannot queue more without end.
  void Apply(const v1::Command& asked, const Reply<v1::Simulation>& reply,
             const Observer* sender = nullptr);
  v1::Command Mutation(std::optional<std::uint64_t> seed) { return simulation_.Mutation(seed); }
  // Releases the pointer, unless someone else has used it since.
  void ReleasePointerOf(const Observer* sender);
  // A new recording starts after it.
  void ApplyEdit(const EditSource& source, const Edit& edit);

  // Replaces the model. A new recording starts after it.
  ReloadReport Reload(ModelRevision revision);
  void ShowReloadError(std::string reason);

  // A checkpoint of the present state, or the recording that leads to it.
  void Save(bool recording, const Reply<Archive>& reply);
  // Its last steps, to be done again. See Rerun for the arguments.
  Rerun Revisit(std::uint64_t steps_back, gpu::CommandList& commands) const {
    return {simulation_, replay_.past(), steps_back, rerun_lane_, commands};
  }
  // Has it keep snapshots from which such reruns are quick. It always does if its look needs them.
  void ExpectReruns(std::uint64_t steps_back) {
    if (steps_back > 0) expected_steps_back_ = steps_back;
  }
  // Grows whenever a checkpoint would differ.
  std::uint64_t revision() const { return revision_; }

  void Play(std::optional<double> rate);
  void Pause();
  void Step(StepJob job);

  // The observer is dropped when its owner lets go of it.
  void Attach(const std::shared_ptr<Observer>& observer) { observers_.Add(observer); }
  // Fails every waiting call and ends every observer.
  void End(const Error& reason);

  // Whether steps are waiting for the device.
  bool behind() const {
    return !jobs_.empty() || (playback_.playing() && playback_.next() <= Clock::now());
  }

  // For the scheduler: when it next has steps to submit, if at all.
  std::optional<Clock::time_point> NextStepTime();
  // Submits the steps that are due, or as many as should fit in a batch, and at least one.
  // `on_done` runs when there may be room for more.
  void SubmitSteps(const std::function<void()>& on_done);

 private:
  Runner(const Archive& start, Lease lease, GpuThread& thread, std::shared_ptr<Lane> lane,
         gpu::CommandList& commands);

  v1::Simulation::State State(std::size_t jobs) const;
  // Makes the change to a copy, which takes the simulation's place unless that throws.
  void Change(const std::function<void(Simulation&, Batch&)>& change);
  // Fails it if the batch, or one before it, turns out to have gone wrong on the device.
  void WatchForFault(KernelFault fault, Batch& batch);
  // Returns whether the scene changed anything on the way.
  bool RecordSteps(std::uint64_t steps, Batch& batch);
  void KeepPast();
  void RecordDescription(Detail detail, Batch& batch, const Reply<v1::Simulation>& reply) const;
  // In a checked model, warns of the first shader check that has failed.
  void WatchShaderChecks(Batch& batch);
  // Forgets the problems and the jobs of the run before a reset.
  void ForgetRun();
  // How many steps the next batch has, and whether the first job then has its answer.
  std::pair<std::uint64_t, bool> PlanBatch();
  void RecordVerdict(const std::shared_ptr<Until>& until, Batch& batch) const;
  void RecordAnswer(const StepJob& job, Batch& batch);
  void AbortJobs(const Error& reason);
  void Fail(const std::string& reason);
  void ThrowIfFailed() const;
  void Announce(Observer::Event event);
  void AnnounceEdit();

  GpuThread& thread_;
  Simulation simulation_;
  std::shared_ptr<Lane> lane_;
  // For all its reruns, which together get one share of the device, and may outlive it.
  std::shared_ptr<Lane> rerun_lane_;
  Replay replay_;
  std::uint64_t expected_steps_back_ = 0;
  std::uint64_t revision_ = 0;
  Playback playback_;
  Lease lease_;
  std::deque<StepJob> jobs_;
  WeakList<Observer> observers_;
  // Empty unless it has failed.
  std::string failure_;
  // What the API calls its `mistake`.
  std::string warning_;
  std::string reload_error_;
  std::uint64_t reloads_ = 0;
  const Observer* pointer_sender_ = nullptr;
  // From the latest batch. The first batch has one step, and each may double the last.
  Seconds step_cost_{1};
  std::uint64_t last_batch_steps_ = 1;
  // Submitted, and not done.
  std::uint64_t step_batches_ = 0;
};

}  // namespace throng::engine
