#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "server/engine/agent_table.h"
#include "server/engine/inputs.h"
#include "server/engine/pointer_queue.h"
#include "server/engine/program.h"
#include "server/engine/snapshot.h"
#include "server/engine/timeline.h"
#include "throng/v1/scene.pb.h"
#include "throng/v1/simulation.pb.h"

namespace throng::engine {

// Whether any step since the last reset went wrong. Ask once its command list has run.
struct Fault {
  // Empty if none did.
  std::string reason() const;

  gpu::Buffer flag;
};

// The state of one simulation, and everything that changes it. It knows nothing of time, threads or
// clients: each method records its work into a command list, and the caller submits the lists in
// the order recorded. A method that throws Error has changed nothing; drop its list.
class Simulation {
 public:
  // Starts from the scene, or goes on from a snapshot of it. The scene's commands are not its job.
  Simulation(std::shared_ptr<const Program> program, const v1::Scene& scene,
             gpu::CommandList& commands, const Snapshot* snapshot = nullptr);

  // The command, with a reset added if it has a preset that could not take effect whole without
  // one.
  v1::Command MadeWhole(v1::Command command) const;
  void Apply(const v1::Command& command, gpu::CommandList& commands);
  // Throws, after the step, if the device cannot hold what the keyframes ask for next.
  void Step(gpu::CommandList& commands);
  Fault ReadFault(gpu::CommandList& commands) const;

  // The command that mutates the parameters. Without a seed, each call gives another.
  v1::Command Mutation(std::optional<std::uint64_t> seed);

  Reading MeasureHash(gpu::CommandList& commands) const;
  std::shared_ptr<const Snapshot> TakeSnapshot(gpu::CommandList& commands) const;
  // The scene that a reset would start: the present parameters, without commands.
  v1::Scene Scene() const;
  // A press that nothing has released yet.
  std::optional<v1::Pointer> HeldPointer() const;
  // The scene's camera at this step, if it has one.
  std::optional<v1::Camera> Camera() const { return timeline_.CameraAt(step_, setting().world); }
  // Whether keyframes have changed anything in the latest step.
  bool animated() const { return timeline_.Moves(step_); }

  AgentSnapshot ReadAgents(gpu::CommandList& commands) const;
  void WriteAgents(const AgentUpload& upload, gpu::CommandList& commands);
  // `texels` is a staging buffer of the grid's size.
  void WriteGrid(const std::string& grid, const gpu::Buffer& texels, gpu::CommandList& commands);
  // While it is opening it starts again, so that the start passes see the input, and keeps the
  // agents and grids that were written. Later it only overwrites the input's grid.
  void WriteInput(GivenInput input, gpu::CommandList& commands);
  // Whether the command presses a tool that turns a parameter on.
  bool Enables(const v1::Command& command) const;

  // For work that only reads the state, or that changes no size.
  Recording Record(gpu::CommandList& commands) const;

  // The model's textures, which it first bakes if they are not up to date.
  const Storage& Textures(gpu::CommandList& commands) const;
  // Throws what Textures would with these parameters.
  void CheckTextures(const model::Parameters& parameters) const;

  // Fills in all that it knows, short of stats and hash.
  void Describe(v1::Simulation& description) const;

  const std::shared_ptr<const Program>& program() const { return program_; }
  Setting setting() const { return program_->SettingFor(running_); }
  const Inputs& inputs() const { return inputs_; }
  // Whether it has been started or reset here, and not stepped since.
  bool opening() const { return opening_.has_value(); }
  std::uint64_t seed() const { return seed_; }
  std::uint64_t step() const { return step_; }
  std::uint64_t start_step() const { return scene_.start_step(); }
  const Timeline& timeline() const { return timeline_; }
  // Its command lists carry the name, in case the device hangs on one.
  void set_name(std::string name) { name_ = std::move(name); }

 private:
  // What has been written over a first state that has not been stepped yet.
  struct Opening {
    std::optional<StagedAgents> agents;
    std::map<std::string, gpu::Buffer> grids;
  };

  void UsePointer(const v1::Command& command, gpu::CommandList& commands);
  void Reopen(const Opening& opening, gpu::CommandList& commands);
  void PlaceAgents(const StagedAgents& agents, gpu::CommandList& commands);
  model::Parameters ChosenAfter(const v1::ParameterChange& change) const;
  void SetParameters(const v1::ParameterChange& change, gpu::CommandList& commands);
  void Restart(const model::Parameters& parameters, gpu::CommandList& commands);
  void Restore(const Snapshot& snapshot, gpu::CommandList& commands);
  // Makes the state of the first step.
  void Populate(const model::Parameters& parameters, gpu::CommandList& commands);
  // Sizes the storage for these parameters, and hands them to the kernels.
  void Adopt(const model::Parameters& parameters, gpu::CommandList& commands);
  // Makes the parameter `agents` the number of live ones.
  void CountAgents(gpu::CommandList& commands) const;
  void NumberAgents(std::uint32_t first_slot, gpu::CommandList& commands) const;
  // Runs the start passes: all of them, or those over agents for the new ones alone.
  void Start(std::optional<std::uint32_t> first_new_slot, gpu::CommandList& commands);
  // Const, because storage order is not part of the state.
  void OrderById(gpu::CommandList& commands) const;

  std::shared_ptr<const Program> program_;
  std::string name_;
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
  PointerQueue pointer_;
  Inputs inputs_;
  std::optional<Opening> opening_;
  Storage storage_;
  // A cache, so that a simulation that nobody watches never pays for it.
  mutable Storage textures_;
};

}  // namespace throng::engine
