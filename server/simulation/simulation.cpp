#include "server/simulation/simulation.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <boost/container_hash/hash.hpp>
#include <tuple>
#include <utility>

#include "server/base/error.h"
#include "server/base/name_lookup.h"
#include "server/program/motion_precision.h"
#include "server/simulation/overrides.h"

namespace throng::engine {
namespace {

// JSON clients hold whole numbers exactly up to here.
constexpr std::uint64_t kLastStartStep = std::uint64_t{1} << 53;

std::atomic<std::uint64_t> runs_begun = 0;

// Stays the same until some value is about doubled or halved.
std::uint64_t HashOfMagnitudes(const std::vector<std::uint32_t>& words) {
  std::size_t hash = 0;
  for (const std::uint32_t word : words) {
    // A float's exponent, or a small whole number's length.
    boost::hash_combine(hash, word >> 23 != 0 ? word >> 23 : std::bit_width(word));
  }
  return hash;
}

std::vector<std::uint32_t> CountsIn(const SizeContext& sizes, const model::StateSchema& schema) {
  std::vector<std::uint32_t> counts;
  counts.reserve(schema.sets.size());
  for (const model::AgentSet& set : schema.sets) counts.push_back(sizes.For(set).agents());
  return counts;
}

}  // namespace

Simulation::Simulation(std::shared_ptr<const Program> program, const v1::Scene& scene,
                       gpu::CommandList& commands, const Snapshot* snapshot)
    : program_(std::move(program)),
      preset_(scene.preset().empty() ? "default" : scene.preset()),
      chosen_(ParametersOf(scene, program_->description())),
      running_(chosen_),
      timeline_(*program_, scene, chosen_),
      seed_(scene.seed()),
      step_(scene.start_step()) {
  if (step_ > kLastStartStep) {
    throw Invalid("start_step must be from 0 to {}, not {}", kLastStartStep, step_);
  }
  scene_.set_model(program_->description().name());
  scene_.set_start_step(step_);
  if (scene.has_source()) *scene_.mutable_source() = scene.source();
  if (scene.has_camera()) *scene_.mutable_camera() = scene.camera();
  if (!timeline_.implied().params().empty()) *scene_.add_keyframes() = timeline_.implied();
  scene_.mutable_keyframes()->MergeFrom(scene.keyframes());
  if (snapshot) {
    Restore(*snapshot, commands);
  } else {
    inputs_ = Inputs(program_->description(), scene, sizes().world);
    model::Values values = inputs_.Switches(*program_);
    for (const auto& [name, value] : scene.inputs()) {
      if (!value.has_string_value()) continue;
      awaited_.insert(name);
      // Only the file's number of links is held against any limit.
      if (!FindNamed(program_->schema().links, name)) continue;
      values[name].set_number_value(
          GetNamed(program_->description().parameters(), name, "").min(0));
    }
    Restart(chosen_.With(values), commands);
  }
}

// Keyframes may take a speed down to nothing, or up from it, so the greatest to come counts.
void Simulation::CheckMotion() const {
  Motion fastest = MotionIn(*program_, running_);
  if (fastest.resolved() && fastest.speed > 0) return;
  for (const v1::Keyframe& keyframe : scene_.keyframes()) {
    if (keyframe.step() <= step_) continue;
    const Motion motion = MotionIn(*program_, running_.With(timeline_.ValuesAt(keyframe.step())));
    if (motion.speed > fastest.speed) fastest = motion;
  }
  fastest.Check();
}

void Simulation::CheckMotionAfter(const v1::Command& command) const {
  // One that was loaded in such a state can still be changed.
  if (!command.has_parameters() || !MotionIn(*program_, running_).resolved()) return;
  const model::Parameters chosen = ChosenAfter(command.parameters());
  MotionIn(*program_, chosen).Check();
  if (!command.parameters().reset()) MotionIn(*program_, chosen.UntilReset(running_)).Check();
}

v1::Command Simulation::MadeWhole(v1::Command command) const {
  if (command.parameters().preset().empty()) return command;
  const model::Parameters chosen = ChosenAfter(command.parameters());
  if (!chosen.NamesThatDiffer(chosen.UntilReset(running_)).empty()) {
    command.mutable_parameters()->set_reset(true);
  }
  return command;
}

Effects Simulation::Apply(const v1::Command& command, gpu::CommandList& commands) {
  if (command.has_parameters()) return SetParameters(command.parameters(), commands);
  if (command.has_pointer()) return UsePointer(command.pointer(), commands);
  if (!command.has_restart())
    throw Invalid("a command needs one of parameters, pointer and restart");
  // Allocation can fail, so it comes before the seed changes.
  Adopt(chosen_, commands);
  if (command.restart().has_seed()) seed_ = command.restart().seed();
  Restart(chosen_, commands);
  return kReset;
}

Effects Simulation::UsePointer(const v1::Pointer& pointer, gpu::CommandList& commands) {
  const v1::Model& model = program_->description();
  PointerQueue queue = pointer_;
  queue.Apply(model, pointer);
  Effects effects;
  const v1::Tool* tool = FindNamed(model.tools(), pointer.tool());
  if (tool && !chosen_.IsOn(tool->enables())) {
    v1::ParameterChange change;
    (*change.mutable_params())[tool->enables()].set_bool_value(true);
    effects = SetParameters(change, commands);
  }
  pointer_ = std::move(queue);
  return effects;
}

model::Parameters Simulation::ChosenAfter(const v1::ParameterChange& change) const {
  const model::Values changes = inputs_.Holding(*program_, change.params());
  if (change.preset().empty()) return chosen_.With(changes);
  // A preset does not switch off what the user has loaded, nor take agents from an edge list.
  model::Values kept = inputs_.Switches(*program_);
  for (const model::LinkSet& links : program_->schema().links) {
    for (const model::AgentSet& set : program_->schema().sets) {
      if (!inputs_.Find(links.name) || !links.Joins(set) || kept.contains(set.name)) continue;
      kept[set.name].set_number_value(chosen_.Size(set.name));
    }
  }
  return model::Parameters(program_->description(), change.preset()).With(kept).With(changes);
}

Effects Simulation::SetParameters(const v1::ParameterChange& change, gpu::CommandList& commands) {
  const model::Parameters chosen = ChosenAfter(change);
  // A size that the device cannot hold is refused now, not at some later reset.
  storage_.CheckFits(program_->device, program_->limits, program_->StateLayout(chosen));
  CheckTextures(chosen);
  inputs_.CheckSizes(*program_, chosen);
  for (const model::LinkSet& links : program_->schema().links) {
    const auto loses = [&](const model::AgentSet& set) {
      return links.Joins(set) && chosen.Size(set.name) < chosen_.Size(set.name);
    };
    if (inputs_.Find(links.name) && std::ranges::any_of(program_->schema().sets, loses)) {
      CheckEdgeList(links, chosen, FromFiles(chosen, commands));
    }
  }

  const std::vector<std::uint32_t> old_counts = CountsIn(sizes(), program_->schema());
  if (change.reset()) {
    Restart(chosen, commands);
  } else {
    const model::Parameters running = chosen.UntilReset(running_);
    // Agents come and go at the end of the id order.
    const std::vector<std::uint32_t> counts =
        CountsIn(program_->SizesFor(running), program_->schema());
    if (counts != old_counts) OrderById(commands);
    const Layout before = inputs_.all().empty() ? Layout() : storage_.layout();
    Adopt(running, commands);
    inputs_.Write(*program_, ContextFor(commands), before);
    if (opening_ && opening_->DropArraysThatMisfit(storage_)) opening_.reset();
    // A start pass may look at other kinds, so all have their ids before any starts.
    std::vector<const model::AgentSet*> grown;
    for (const Population& population : program_->populations) {
      const model::AgentSet& set = population.set();
      const std::uint32_t old_count = old_counts[set.number];
      if (counts[set.number] == old_count) continue;
      if (opening_ && opening_->agents.contains(set.name)) opening_.reset();
      if (counts[set.number] < old_count) continue;
      population.Number(ContextFor(commands), old_count);
      grown.push_back(&set);
    }
    for (const model::LinkSet& links : program_->schema().links) {
      const auto shrunk = [&](std::uint32_t kind) { return counts[kind] < old_counts[kind]; };
      if (shrunk(links.source) || shrunk(links.target)) Bury(links, commands);
    }
    for (const model::AgentSet* set : grown) {
      Start({}, commands, set->name, old_counts[set->number]);
    }
    chosen_ = chosen;
  }
  if (!change.preset().empty()) preset_ = change.preset();
  if (change.reset()) return kReset;
  return {.edited = true, .repopulated = CountsIn(sizes(), program_->schema()) != old_counts};
}

bool Simulation::Opening::DropArraysThatMisfit(const Storage& storage) {
  const auto misfits = [&](const auto& array) {
    return storage.layout().at(array.first).bytes() != array.second.size();
  };
  return std::erase_if(arrays, misfits) > 0;
}

Simulation::Opening Simulation::FromFiles(const model::Parameters& parameters,
                                          gpu::CommandList& commands) const {
  Opening given;
  for (const model::AgentSet& set : program_->schema().sets) {
    const GivenInput* file = inputs_.Find(set.name);
    if (!file) continue;
    try {
      given.agents.try_emplace(set.name, *program_, set, UploadOf(*file, set), parameters,
                               commands);
    } catch (const CellError& cell) {
      throw Invalid("the agents of {} do not fit: {}", file->source.file_name(), cell.what());
    }
  }
  return given;
}

void Simulation::Restart(const model::Parameters& parameters, gpu::CommandList& commands) {
  const model::Parameters first =
      parameters.With(inputs_.Holding(*program_, timeline_.ValuesAt(scene_.start_step())));
  inputs_.CheckSizes(*program_, first);
  Opening given = FromFiles(first, commands);
  Populate(first, given, commands);
  chosen_ = first;
  pointer_.Restart();
  opening_ = std::move(given);
}

// State that the snapshot lacks, because the model has gained it since, keeps its starting value.
void Simulation::Restore(const Snapshot& snapshot, gpu::CommandList& commands) {
  inputs_ = snapshot.inputs;
  // It has all the links, so none need be made.
  Opening unlinked;
  for (const model::LinkSet& set : program_->schema().links) {
    unlinked.links.try_emplace(set.name, *program_, set, LinkList(), commands);
  }
  Populate(model::Parameters(program_->description()).With(snapshot.state.params()), unlinked,
           commands);
  // Those start passes lacked the agents that were given, and may have found all in one cell.
  if (std::ranges::any_of(program_->schema().sets, &model::AgentSet::lattice)) {
    storage_.Clear("fault", commands);
  }
  OrderById(commands);
  snapshot.Restore(storage_, commands);
  for (const Population& population : program_->populations)
    population.Resume(ContextFor(commands));
  step_ = snapshot.state.step();
  mutations_ = snapshot.state.mutations();
  pointer_.Restore(program_->description(), snapshot.state);
}

void Simulation::Populate(const model::Parameters& parameters, const Opening& given,
                          gpu::CommandList& commands) {
  storage_.Clear(commands);
  Adopt(parameters, commands);
  Opening whole = given;
  whole.DropArraysThatMisfit(storage_);
  textures_ = {};
  step_ = scene_.start_step();
  run_ = ++runs_begun;
  inputs_.Write(*program_, ContextFor(commands));
  for (const Population& population : program_->populations) Enrol(population, given, commands);
  for (const model::LinkSet& set : program_->schema().links) Connect(set, whole, commands);
  Start(whole, commands);
  for (const auto& [name, links] : given.links) {
    if (links.size() > 0) Bury(program_->schema().link_set(name), commands);
  }
}

void Simulation::Enrol(const Population& population, const Opening& given,
                       gpu::CommandList& commands) {
  const PassContext context = ContextFor(commands).For(population.set());
  population.Count(context);
  population.Number(context, 0);
  in_id_order_ = true;
  if (const auto file = given.agents.find(population.set().name); file != given.agents.end()) {
    const StagedAgents& agents = file->second;
    agents.WriteIds(context);
    if (agents.size() < context.sizes.agents()) population.Number(context, agents.size());
  }
  population.Begin(context);
}

void Simulation::Adopt(const model::Parameters& parameters, gpu::CommandList& commands) {
  storage_.Fit(program_->device, program_->limits, program_->StateLayout(parameters), commands);
  if (program_->TextureLayout(parameters) != program_->TextureLayout(running_)) textures_ = {};
  running_ = parameters;
  steps_.Clear();
  for (const bool look : {false, true}) {
    const std::vector<std::uint32_t> words = running_.Pack(look);
    commands.Update(storage_.buffer(look ? "look" : "params"), std::as_bytes(std::span(words)));
    workloads_[look ? 1 : 0] = HashOfMagnitudes(words);
  }
  for (const Population& population : program_->populations) {
    if (!population.set().varies) population.Count(ContextFor(commands));
  }
}

Storage Simulation::InIdOrder(gpu::CommandList& commands) const {
  Storage ordered = storage_;
  PassContext context = ContextFor(commands);
  context.mutable_state = &ordered;
  for (const Population& population : program_->populations) population.OrderById(context);
  return ordered;
}

void Simulation::OrderById(gpu::CommandList& commands) {
  storage_ = InIdOrder(commands);
  in_id_order_ = true;
}

// Whenever an agent starts, it draws the numbers of step 0, so its start depends on its id alone.
void Simulation::Start(const Opening& given, gpu::CommandList& commands, const std::string& only,
                       std::uint32_t first_new_slot) {
  const auto impose = [&] {
    for (const auto& [array, values] : given.arrays) {
      commands.Copy(values, storage_.resources().at(array));
    }
    for (const auto& [set, links] : given.links) links.WriteValues(ContextFor(commands));
    if (given.agents.empty()) return;
    OrderById(commands);
    for (const auto& [kind, agents] : given.agents) agents.WriteFields(ContextFor(commands));
  };
  impose();
  // Only agents that join others may bring links with them.
  std::vector<std::string> fixed_links;
  for (const model::LinkSet& set : program_->schema().links) {
    const bool rewritten = !only.empty() && !(given.agents.empty() && given.links.empty());
    if (rewritten || given.links.contains(set.name)) fixed_links.push_back(set.name);
  }
  std::vector<std::pair<std::string, std::uint32_t>> placed;
  placed.reserve(given.agents.size());
  for (const auto& [kind, agents] : given.agents) placed.emplace_back(kind, agents.placed());
  PassContext context = ContextFor(commands);
  context.first_new_slot = first_new_slot;
  context.mutable_state = &storage_;
  context.fixed_links = fixed_links;
  context.placed = placed;
  program_->start.Record(context, RandomKeys(seed_, 0), impose, only);
}

Effects Simulation::Step(gpu::CommandList& commands) {
  BeginStep().AddTo(commands);
  return FollowTimeline(commands);
}

StepCue Simulation::BeginStep() {
  opening_.reset();
  awaited_.clear();
  stated_.clear();
  StepCue cue{steps_.Take(*program_, running_, storage_, sort_due()), RandomKeys(seed_, step_),
              static_cast<std::uint32_t>(step_), pointer_.TakeStep(), workload()};
  in_id_order_ = false;
  ++step_;
  return cue;
}

std::shared_ptr<const gpu::CommandList> Simulation::PeekStep() {
  const Storage::Arrangement before = storage_.arrangement();
  auto commands = steps_.Take(*program_, running_, storage_, sort_due());
  storage_.Arrange(before);
  return commands;
}

void Simulation::Relocate(gpu::CommandList& commands) {
  storage_.Relocate(commands);
  steps_.Clear();
}

Effects Simulation::FollowTimeline(gpu::CommandList& commands) {
  if (!timeline_.Moves(step_)) return {};
  v1::ParameterChange change;
  *change.mutable_params() = timeline_.ValuesAt(step_);
  // With no values, it is the camera that may have moved.
  return change.params().empty() ? Effects{.edited = true} : SetParameters(change, commands);
}

std::function<Stats()> Simulation::MeasureStats(gpu::CommandList& commands) const {
  // The result needs the program, which a reload may replace before the list has run.
  return [program = program_, read = program_->reductions.MeasureStats(ContextFor(commands))] {
    return read();
  };
}

std::function<std::string()> Simulation::MeasureHash(gpu::CommandList& commands) const {
  return program_->reductions.MeasureHash(ContextFor(commands));
}

std::shared_ptr<const Snapshot> Simulation::TakeSnapshot(gpu::CommandList& commands) const {
  const auto snapshot = std::make_shared<Snapshot>();
  snapshot->state.set_step(step_);
  snapshot->state.set_mutations(mutations_);
  *snapshot->state.mutable_params() = running_.values();
  pointer_.Save(program_->description(), snapshot->state);
  snapshot->inputs = inputs_;
  snapshot->Take(program_->schema(), InIdOrder(commands), commands);
  return snapshot;
}

v1::Scene Simulation::Scene() const {
  v1::Scene scene = scene_;
  scene.set_preset(preset_);
  scene.set_seed(seed_);
  *scene.mutable_params() = chosen_.values();
  inputs_.AddTo(scene, program_->SizesFor(chosen_).world);
  return scene;
}

std::optional<v1::Pointer> Simulation::HeldPointer() const {
  v1::State state;
  pointer_.Save(program_->description(), state);
  if (state.presses().empty() || state.presses().rbegin()->pointer().steps() > 0)
    return std::nullopt;
  return state.presses().rbegin()->pointer();
}

KernelFault Simulation::ReadFault(gpu::CommandList& commands) const {
  return {definition(), commands.Read(storage_.buffer("fault"))};
}

v1::Command Simulation::Mutation(std::optional<std::uint64_t> seed) {
  v1::Command command;
  model::Values& values = *command.mutable_parameters()->mutable_params();
  values = chosen_.Mutation(seed ? *seed
                                 : RandomKeys(seed_, ++mutations_)(PurposeOf(Phase::kStart, 0, 0)));
  for (const std::string& key : timeline_.KeysGovernedAfter(step_)) values.erase(key);
  return command;
}

AgentSnapshot Simulation::ReadAgents(std::string_view kind, gpu::CommandList& commands) const {
  const model::AgentSet& set = program_->schema().set(kind);
  const Storage ordered = InIdOrder(commands);
  return {program_, {commands, sizes().For(set), ordered, ordered}};
}

LinkSnapshot Simulation::ReadLinks(std::string_view links, gpu::CommandList& commands) const {
  return {program_, program_->schema().link_set(links), ContextFor(commands)};
}

PassContext Simulation::ContextFor(gpu::CommandList& commands) const {
  return {.commands = commands,
          .sizes = sizes(),
          .state = storage_,
          .picture = storage_,
          .constants = {.step_number = static_cast<std::uint32_t>(step_)},
          .workload = {workload()}};
}

std::uint64_t Simulation::workload() const {
  return boost::hash_value(std::tuple(run_, edits_, workloads_[0]));
}

const Storage& Simulation::Textures(gpu::CommandList& commands) const {
  if (!baked()) {
    Storage textures;
    textures.Fit(program_->device, program_->limits, program_->TextureLayout(running_), commands);
    program_->bake.Record(
        {commands, sizes(), storage_, textures, {}, ContextFor(commands).workload},
        RandomKeys(seed_, 0));
    textures_ = std::move(textures);
  }
  return textures_;
}

void Simulation::CheckTextures(const model::Parameters& parameters) const {
  textures_.CheckFits(program_->device, program_->limits, program_->TextureLayout(parameters));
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
  const World space = sizes().world;
  for (int axis = 0; axis < space.dimensions; ++axis) description.add_world_size(space.size[axis]);
  if (const auto camera = Camera()) *description.mutable_camera() = *camera;
  description.set_memory_bytes(storage_.bytes() + textures_.bytes());
  if (scene_.has_source()) description.add_extras("source");
  if (!inputs_.all().empty()) description.add_extras("inputs");
  if (!scene_.keyframes().empty()) description.add_extras("keyframes");
}

}  // namespace throng::engine
