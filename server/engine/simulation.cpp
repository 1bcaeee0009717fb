#include "server/engine/simulation.h"

#include <array>

#include "server/base/error.h"

namespace throng::engine {
namespace {

// JSON clients hold whole numbers exactly up to here.
constexpr std::uint64_t kLastStartStep = std::uint64_t{1} << 53;

model::Values AgentCount(std::uint64_t count) {
  model::Values values;
  values["agents"].set_number_value(static_cast<double>(count));
  return values;
}

}  // namespace

Simulation::Simulation(std::shared_ptr<const Program> program, const v1::Scene& scene,
                       gpu::CommandList& commands)
    : program_(std::move(program)),
      preset_(scene.preset().empty() ? "default" : scene.preset()),
      chosen_(model::Parameters(program_->description(), preset_).With(scene.params())),
      running_(chosen_),
      seed_(scene.seed()),
      start_step_(scene.start_step()),
      step_(start_step_) {
  if (start_step_ > kLastStartStep) {
    throw Invalid("start_step must be from 0 to {}, not {}", kLastStartStep, start_step_);
  }
  Restart(chosen_, commands);
}

void Simulation::Apply(const v1::Command& command, gpu::CommandList& commands) {
  if (command.has_parameters()) {
    SetParameters(command.parameters(), commands);
  } else if (command.has_pointer()) {
    pointer_.Apply(program_->description(), command.pointer());
  } else if (command.has_restart()) {
    // Allocation can fail, so it comes before the seed changes.
    Adopt(chosen_, commands);
    if (command.restart().has_seed()) seed_ = command.restart().seed();
    Restart(chosen_, commands);
  } else {
    throw Invalid("a command needs one of parameters, pointer and restart");
  }
}

void Simulation::SetParameters(const v1::ParameterChange& change, gpu::CommandList& commands) {
  const bool from_preset = !change.preset().empty();
  const model::Parameters chosen =
      (from_preset ? model::Parameters(program_->description(), change.preset()) : chosen_)
          .With(change.params());
  // A size that the device cannot hold is refused now, not at some later reset.
  storage_.CheckFits(program_->device, program_->StateLayout(chosen));
  CheckTextures(chosen);

  if (change.reset()) {
    Restart(chosen, commands);
  } else {
    const std::uint32_t old_count = setting().agents();
    const model::Parameters running = chosen.UntilReset(running_);
    // Agents come and go at the end of the id order.
    if (running.Size("agents") != old_count) OrderById(commands);
    Adopt(running, commands);
    if (setting().agents() > old_count) {
      NumberAgents(old_count, commands);
      Start(old_count, commands);
    }
  }
  chosen_ = chosen;
  if (from_preset) preset_ = change.preset();
}

void Simulation::Restart(const model::Parameters& parameters, gpu::CommandList& commands) {
  storage_.Clear(commands);
  Adopt(parameters, commands);
  textures_ = {};
  step_ = start_step_;
  pointer_.DropReleased();
  NumberAgents(0, commands);
  Start(std::nullopt, commands);
}

void Simulation::Adopt(const model::Parameters& parameters, gpu::CommandList& commands) {
  storage_.Fit(program_->device, program_->StateLayout(parameters), commands);
  if (program_->TextureLayout(parameters) != program_->TextureLayout(running_)) textures_ = {};
  running_ = parameters;
  for (const bool look : {false, true}) {
    const std::vector<std::uint32_t> words = running_.Pack(look);
    commands.Update(storage_.buffer(look ? "look" : "params"), std::as_bytes(std::span(words)));
  }
  const std::uint32_t count = setting().agents();
  const gpu::Groups groups = gpu::Folded(gpu::DivideUp(count, kAgentGroupSize));
  const std::array population = {groups[0], groups[1], groups[2], count};
  commands.Update(storage_.buffer("population"), gpu::BytesOf(population));
}

void Simulation::OrderById(gpu::CommandList& commands) const {
  if (!model::ReordersAgents(program_->manifest())) return;
  Record(commands).DispatchOverAgents(program_->order_by_id);
  for (const v1::Field& field : model::StoredFields(program_->manifest())) {
    commands.Copy(storage_.buffer("sorted_" + field.name()),
                  storage_.buffer("field_" + field.name()));
  }
}

void Simulation::NumberAgents(std::uint32_t first_slot, gpu::CommandList& commands) const {
  Record(commands).DispatchOverAgents(program_->number_agents, {first_slot});
}

// Whenever an agent starts, it draws the numbers of step 0, so its start depends on its id alone.
void Simulation::Start(std::optional<std::uint32_t> first_new_slot, gpu::CommandList& commands) {
  Recording recording = Record(commands);
  recording.first_new_slot = first_new_slot;
  recording.swappable = &storage_;
  program_->start.Record(recording, seed_, 0);
}

void Simulation::Step(gpu::CommandList& commands) {
  Recording recording = Record(commands);
  recording.swappable = &storage_;
  recording.constants.pointer = pointer_.TakeStep();
  for (const v1::Grid& grid : program_->description().grids()) {
    if (grid.role() != v1::ROLE_SCRATCH) continue;
    commands.Label("clear " + grid.name());
    storage_.Clear("grid_" + grid.name(), commands);
  }
  program_->step.Record(recording, seed_, step_);
  ++step_;
}

Fault Simulation::ReadFault(gpu::CommandList& commands) const {
  return {commands.Read(storage_.buffer("fault"))};
}

std::string Fault::reason() const {
  if (flag.contents<std::uint32_t>()[0] == 0) return {};
  return "an agent has too many neighbours for this driver, which cuts loops off after 65,535 "
         "iterations; set crowd_limit between 1 and 16384, or use a GPU";
}

v1::Command Simulation::Mutation(std::optional<std::uint64_t> seed) {
  v1::Command command;
  *command.mutable_parameters()->mutable_params() =
      chosen_.Mutation(seed ? *seed : RandomKey(seed_, ++mutations_, Phase::kStart, 0, 0));
  return command;
}

AgentSnapshot Simulation::ReadAgents(gpu::CommandList& commands) const {
  OrderById(commands);
  return {program_->manifest(), Record(commands)};
}

void Simulation::WriteAgents(const AgentUpload& upload, gpu::CommandList& commands) {
  const model::Values count = AgentCount(upload.size());
  const model::Parameters chosen = chosen_.With(count);
  const StagedAgents staged(*program_, upload, setting().world);
  Adopt(running_.With(count), commands);
  chosen_ = chosen;

  for (const v1::Field& field : model::StoredFields(program_->manifest())) {
    storage_.Clear("field_" + field.name(), commands);
  }
  NumberAgents(0, commands);
  staged.WriteIds(Record(commands));
  Start(0, commands);
  staged.WriteFields(Record(commands));
}

Recording Simulation::Record(gpu::CommandList& commands) const {
  return {.commands = commands,
          .setting = setting(),
          .state = storage_,
          .picture = storage_,
          .constants = {.step_number = static_cast<std::uint32_t>(step_)}};
}

const Storage& Simulation::Textures(gpu::CommandList& commands) const {
  if (textures_.resources().empty()) {
    textures_.Fit(program_->device, program_->TextureLayout(running_), commands);
    program_->bake.Record({commands, setting(), storage_, textures_}, seed_, 0);
  }
  return textures_;
}

void Simulation::CheckTextures(const model::Parameters& parameters) const {
  textures_.CheckFits(program_->device, program_->TextureLayout(parameters));
}

void Simulation::Describe(v1::Simulation& description) const {
  description.set_model(program_->description().name());
  description.set_preset(preset_);
  description.set_seed(seed_);
  description.set_step(step_);
  *description.mutable_params() = chosen_.values();
  for (const std::string& name : chosen_.NamesThatDiffer(running_)) {
    description.add_awaiting_reset(name);
  }
  description.set_device(program_->device.info().name);
  const World space = setting().world;
  for (int axis = 0; axis < space.dimensions; ++axis) description.add_world_size(space.size[axis]);
  description.set_memory_bytes(storage_.bytes() + textures_.bytes());
}

}  // namespace throng::engine
