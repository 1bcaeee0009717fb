#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "server/core/kernel_fault.h"
#include "server/inputs/agent_table.h"
#include "server/inputs/inputs.h"
#include "server/inputs/link_table.h"
#include "server/program/program.h"
#include "server/simulation/effects.h"
#include "server/simulation/pointer_queue.h"
#include "server/simulation/snapshot.h"
#include "server/simulation/step_cache.h"
#include "server/simulation/timeline.h"
#include "throng/v1/scene.pb.h"
#include "throng/v1/simulation.pb.h"

namespace throng::engine {

// Agents drift apart slowly, so a rare sort keeps most of the gain.
inline constexpr std::uint64_t kStepsBetweenSorts = 32;

// The state of one simulation, and everything that changes it. It knows nothing of time, threads or
// clients: each method records its work into a command list, and the caller submits the lists in
// the order recorded. When a method throws, drop its list. If the device ran out of memory the
// change may be half made, so make it to a copy: that is cheap, and shares the device's memory.
class Simulation {
 public:
  // Starts from the scene, or goes on from a snapshot of it. The scene's commands are not its job.
  Simulation(std::shared_ptr<const Program> program, const v1::Scene& scene,
             gpu::CommandList& commands, const Snapshot* snapshot = nullptr);

  // Values that the user gave with the scene. A file that would replace one is then refused.
  void Insist(const model::Values& overrides);

  // The command, with a reset added if it has a preset that could not take effect whole without
  // one.
  v1::Command MadeWhole(v1::Command command) const;
  Effects Apply(const v1::Command& command, gpu::CommandList& commands);
  // Throws, after the step, if the device cannot hold what the keyframes ask for next.
  Effects Step(gpu::CommandList& commands);
  // The two halves of Step, for those who merge the steps of many simulations.
  StepCue BeginStep();
  Effects FollowTimeline(gpu::CommandList& commands);
  // The commands that the next step's cue will have.
  std::shared_ptr<const gpu::CommandList> PeekStep();
  // Moves its state to new resources, which are placeholders if those of the list are.
  void Relocate(gpu::CommandList& commands);
  // Whether a kernel has reported wrong results since the last reset, such as a loop cut off.
  KernelFault ReadFault(gpu::CommandList& commands) const;

  // These throw Error if floats are too coarse in its world for its agents' speed.
  void CheckMotion() const;
  void CheckMotionAfter(const v1::Command& command) const;

  // The command that mutates the parameters. Without a seed, each call gives another.
  v1::Command Mutation(std::optional<std::uint64_t> seed);

  // Call the result once the list has run. That of the stats throws Error if a loop was cut off.
  std::function<Stats()> MeasureStats(gpu::CommandList& commands) const;
  std::function<std::string()> MeasureHash(gpu::CommandList& commands) const;

  std::shared_ptr<const Snapshot> TakeSnapshot(gpu::CommandList& commands) const;
  // A copy without device memory, which only Refill makes of use again.
  Simulation Husk() const;
  // Gives a husk its state back: from a snapshot, or without one if it had just been reset.
  void Refill(const Snapshot* snapshot, gpu::CommandList& commands);
  // Spares it the baking, if the other's textures are what it would bake.
  void ShareTextures(const Simulation& other);
  // A copy to draw, which shares this one's state and has the other's look. Do not step it.
  Simulation WithLookOf(const Simulation& other, gpu::CommandList& commands) const;
  // The scene that a reset would start: the present parameters, without commands.
  v1::Scene Scene() const;
  // A press that nothing has released yet.
  std::optional<v1::Pointer> HeldPointer() const;
  // The scene's camera at this step, if it has one.
  std::optional<v1::Camera> Camera() const { return timeline_.CameraAt(step_, sizes().world); }

  // `kind` is as in StateSchema::set.
  AgentSnapshot ReadAgents(std::string_view kind, gpu::CommandList& commands) const;
  // While it is opening it starts again with them. Later only the start passes over agents run.
  Effects WriteAgents(std::string_view kind, const AgentUpload& upload, gpu::CommandList& commands);
  // `links` is as in StateSchema::link_set.
  LinkSnapshot ReadLinks(std::string_view links, gpu::CommandList& commands) const;
  // While it is opening it starts again with them. Later only the start passes over those links
  // run. Any whose agents are not there are dropped.
  Effects WriteLinks(std::string_view links, const LinkList& list, gpu::CommandList& commands);
  // `values` is a staging buffer of the size of the grid or table. While it is opening it starts
  // again with a table.
  Effects WriteArray(const model::StateArray& array, const gpu::Buffer& values,
                     gpu::CommandList& commands);
  // While it is opening it starts again, so that the start passes see the input, and keeps all else
  // that was written. Later it only overwrites what the input fills.
  Effects WriteInput(const std::shared_ptr<const GivenInput>& input, gpu::CommandList& commands);

  // For passes that only read the state, or that change no size.
  PassContext ContextFor(gpu::CommandList& commands) const;

  // The model's textures, which it first bakes if they are not up to date.
  const Storage& Textures(gpu::CommandList& commands) const;
  bool baked() const { return !textures_.resources().empty(); }
  // Throws what Textures would with these parameters.
  void CheckTextures(const model::Parameters& parameters) const;

  // Fills in all that it knows, short of stats and hash.
  void Describe(v1::Simulation& description) const;

  const std::shared_ptr<const Program>& program() const { return program_; }
  std::shared_ptr<const model::Definition> definition() const {
    return {program_, &program_->definition};
  }
  SizeContext sizes() const { return program_->SizesFor(running_); }
  // Throws Error for an unknown name.
  const gpu::Image& GridImage(std::string_view name) const {
    return storage_.image(program_->schema().grid(name).resource);
  }
  const Storage& storage() const { return storage_; }
  const Inputs& inputs() const { return inputs_; }
  // Whether it has been started or reset here, and not stepped since.
  bool opening() const { return opening_.has_value(); }
  std::uint64_t seed() const { return seed_; }
  std::uint64_t step() const { return step_; }
  std::uint64_t start_step() const { return scene_.start_step(); }
  const Timeline& timeline() const { return timeline_; }
  // A serial number that changes at each reset, so that late results of the run before are known.
  std::uint64_t run() const { return run_; }
  // For a simulation that goes on from a snapshot of the other.
  void ContinueRunOf(const Simulation& other) { run_ = other.run_; }
  // The hash of PassContext::workload, and what the look adds to it.
  std::uint64_t workload() const;
  std::uint64_t look_workload() const { return workloads_[1]; }

 private:
  // What the user has given for a first state. The start passes see it, and cannot change it.
  struct Opening {
    // Says whether any had another size than the storage has for it.
    bool DropArraysThatMisfit(const Storage& storage);

    // By kind.
    std::map<std::string, StagedAgents> agents;
    // Grids and tables, by resource.
    std::map<std::string, gpu::Buffer> arrays;
    // By set.
    std::map<std::string, StagedLinks> links;
  };

  Effects UsePointer(const v1::Pointer& pointer, gpu::CommandList& commands);
  model::Parameters ChosenAfter(const v1::ParameterChange& change) const;
  Effects SetParameters(const v1::ParameterChange& change, gpu::CommandList& commands);
  void Restart(const model::Parameters& parameters, gpu::CommandList& commands);
  void Restore(const Snapshot& snapshot, gpu::CommandList& commands);
  // The agents of the files.
  Opening FromFiles(const model::Parameters& parameters, gpu::CommandList& commands) const;
  // Some values, or those in force, with the sizes that a file or an upload sets.
  model::Parameters WithFromFile(const model::Parameters& parameters, model::Values values) const;
  model::Parameters RunningWith(model::Values values) const;
  Effects WriteEdgeList(const model::LinkSet& set, gpu::CommandList& commands);
  // Reads the opening's agents anew if these values give the world another size.
  void FitAgentsTo(const model::Parameters& running, gpu::CommandList& commands);
  Effects WriteInputArray(const std::string& name, gpu::CommandList& commands);
  // Throws Error, with its line, if a set's edge list names an agent that the start would lack.
  void CheckEdgeList(const model::LinkSet& set, const model::Parameters& parameters,
                     const Opening& given) const;
  // Throws Error if these values would leave less room for links that are there.
  void CheckLinksKeepRoom(const model::Parameters& running,
                          const model::LinkSet* replaced = nullptr) const;
  // Gives a set its first links. Those of a file are added to `given`.
  void Connect(const model::LinkSet& set, Opening& given, gpu::CommandList& commands);
  // Removes the links whose agents are not there.
  void Bury(const model::LinkSet& set, gpu::CommandList& commands);
  // Makes the state of the first step.
  void Populate(const model::Parameters& parameters, const Opening& given,
                gpu::CommandList& commands);
  // Counts and numbers the first agents of one kind.
  void Enrol(const Population& population, const Opening& given, gpu::CommandList& commands);
  // Sizes the storage for these parameters, and hands them to the kernels.
  void Adopt(const model::Parameters& parameters, gpu::CommandList& commands);
  // Runs the start passes: all of them, or those over `only`, from that agent on.
  void Start(const Opening& given, gpu::CommandList& commands, const std::string& only = {},
             std::uint32_t first_new_slot = 0);
  // The state with its agents in id order. They are in the spare arrays, so reading them leaves the
  // order of the next step alone.
  Storage InIdOrder(gpu::CommandList& commands) const;
  void OrderById(gpu::CommandList& commands);
  bool sort_due() const { return in_id_order_ || step_ % kStepsBetweenSorts == 0; }

  std::shared_ptr<const Program> program_;
  // The parts of its scene that never change.
  v1::Scene scene_;
  std::string preset_;
  // The values as last set, and those in force. They differ in parameters that await a reset.
  model::Parameters chosen_;
  model::Parameters running_;
  Timeline timeline_;
  std::uint64_t seed_;
  std::uint64_t step_;
  std::uint64_t mutations_ = 0;
  std::uint64_t run_ = 0;
  // Rough hashes of the parameters of the rules and of the look, which decide how long kernels
  // take.
  std::array<std::uint64_t, 2> workloads_{};
  // Counts what has been written into the state.
  std::uint64_t edits_ = 0;
  PointerQueue pointer_;
  Inputs inputs_;
  // Those that its scene names files for, until they come or it steps.
  std::set<std::string> awaited_;
  // The parameters of Insist, until it steps.
  std::set<std::string> stated_;
  // Until the first step.
  std::optional<Opening> opening_;
  Storage storage_;
  // Whether the agents have been put in that order since the latest step.
  bool in_id_order_ = false;
  StepCache steps_;
  // A cache, so that a simulation that nobody watches never pays for it.
  mutable Storage textures_;
};

// A change that is too large to be a command: a call of one of the Write methods.
using Edit = std::function<Effects(Simulation&, gpu::CommandList&)>;

}  // namespace throng::engine
