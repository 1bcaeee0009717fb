// What users write into a Simulation: agents, links, grids, tables and the files of its inputs.

#include <cmath>
#include <tuple>
#include <utility>

#include "server/base/name_lookup.h"
#include "server/inputs/number_shape.h"
#include "server/simulation/overrides.h"
#include "server/simulation/simulation.h"

namespace throng::engine {

// A number of links that somebody has set does not follow what a file sets.
model::Parameters Simulation::WithFromFile(const model::Parameters& parameters,
                                           model::Values values) const {
  values = inputs_.Holding(*program_, std::move(values));
  for (const model::LinkSet& set : program_->schema().links) {
    const v1::Parameter& count = GetNamed(program_->description().parameters(), set.name, "");
    const double links = parameters.Size(set.name);
    if (count.follows().empty() || values.contains(set.name)) continue;
    if (links != std::ceil(parameters.Size(count.follows()))) {
      values[set.name].set_number_value(links);
    }
  }
  return parameters.With(values);
}

// Nor does the number of links that are to stay.
model::Parameters Simulation::RunningWith(model::Values values) const {
  for (const model::LinkSet& set : program_->schema().links) {
    if (opening_ && !opening_->links.contains(set.name)) continue;
    values[set.name].set_number_value(running_.Size(set.name));
  }
  return WithFromFile(running_, std::move(values));
}

Effects Simulation::WriteAgents(std::string_view kind, const AgentUpload& upload,
                                gpu::CommandList& commands) {
  const model::AgentSet& set = program_->schema().set(kind);
  const model::Values count = AgentCount(set.name, upload.size());
  const model::Parameters chosen = WithFromFile(chosen_, count);
  const model::Parameters running = RunningWith(count);
  inputs_.CheckSizes(*program_, chosen);
  const StagedAgents staged(*program_, set, upload, running, commands);
  awaited_.erase(set.name);
  if (opening_) {
    // The first keyframe is the implied one.
    if (timeline_.MoveStart(count)) *scene_.mutable_keyframes(0) = timeline_.implied();
    opening_->agents.insert_or_assign(set.name, staged);
    Populate(running, *opening_, commands);
  } else {
    CheckLinksKeepRoom(running);
    Adopt(running, commands);
    ++edits_;
    for (const model::StateArray& field : set.fields) storage_.Clear(field.resource, commands);
    const Opening given{{{set.name, staged}}};
    Enrol(program_->populations[set.number], given, commands);
    for (const model::LinkSet& links : program_->schema().links) {
      if (links.Joins(set)) Bury(links, commands);
    }
    Start(given, commands, set.name);
  }
  chosen_ = chosen;
  return opening_ ? kReset : Effects{.edited = true, .repopulated = true};
}

// Only the running value of their parameter changes, so that a reset brings the first links back.
Effects Simulation::WriteLinks(std::string_view links, const LinkList& list,
                               gpu::CommandList& commands) {
  const model::LinkSet& set = program_->schema().link_set(links);
  const bool fits = set.varies && list.size() <= sizes().capacity(set);
  const model::Parameters running =
      fits ? running_ : running_.With(AgentCount(set.name, list.size()));
  const StagedLinks staged(*program_, set, list, commands);
  if (opening_) {
    opening_->links.insert_or_assign(set.name, staged);
    Populate(running, *opening_, commands);
    return kReset;
  }
  CheckLinksKeepRoom(running, &set);
  Adopt(running, commands);
  ++edits_;
  staged.WriteEnds(ContextFor(commands));
  Start({.links = {{set.name, staged}}}, commands, set.name);
  Bury(set, commands);
  return {.edited = true};
}

Effects Simulation::WriteArray(const model::StateArray& array, const gpu::Buffer& values,
                               gpu::CommandList& commands) {
  commands.Copy(values, storage_.resources().at(array.resource));
  ++edits_;
  if (opening_) opening_->arrays[array.resource] = values;
  if (!opening_ || array.kind == model::StateArray::Kind::kGrid) return {.edited = true};
  Populate(running_, *opening_, commands);
  return kReset;
}

Effects Simulation::WriteInput(const std::shared_ptr<const GivenInput>& input,
                               gpu::CommandList& commands) {
  const std::string& name = input->source.name();
  if (const model::AgentSet* set = FindNamed(program_->schema().sets, name)) {
    const Effects effects = WriteAgents(name, UploadOf(*input, *set), commands);
    inputs_ = inputs_.With(input, sizes().world);
    return effects;
  }
  ++edits_;
  awaited_.erase(name);
  inputs_ = inputs_.With(input, sizes().world);
  return input->links ? WriteEdgeList(program_->schema().link_set(name), commands)
                      : WriteInputArray(name, commands);
}

Effects Simulation::WriteEdgeList(const model::LinkSet& set, gpu::CommandList& commands) {
  const LinkList& list = *inputs_.Find(set.name)->links;
  const model::Values count = AgentCount(set.name, list.size());
  chosen_ = chosen_.With(count);
  if (!opening_) {
    CheckEdgeList(set, chosen_, FromFiles(chosen_, commands));
    std::ignore = program_->StateLayout(chosen_);
    return WriteLinks(set.name, list, commands);
  }
  opening_->links.erase(set.name);
  Populate(running_.With(count), *opening_, commands);
  return kReset;
}

Effects Simulation::WriteInputArray(const std::string& name, gpu::CommandList& commands) {
  const model::StateArray& array = ArrayFor(program_->schema(), name);
  model::Values values = SwitchOf(program_->schema(), name);
  if (!inputs_.Find(name)->source.shape().empty()) {
    Override(values, NumberShape(array, inputs_.Find(name)->source).Sizes(program_->description()));
  }
  chosen_ = WithFromFile(chosen_, values);
  inputs_.CheckSizes(*program_, chosen_);
  const model::Parameters running = RunningWith(values);
  if (opening_) {
    opening_->arrays.erase(array.resource);
    Populate(running, *opening_, commands);
    return kReset;
  }
  for (const std::string& changed : running.NamesThatDiffer(running_)) {
    if (changed == array.when) continue;
    if (!GetNamed(program_->description().parameters(), changed, "").needs_reset() &&
        !FindNamed(program_->schema().sets, changed)) {
      continue;
    }
    throw Invalid(
        "it would make {} {}, which a file can do only before the first step; reset first", changed,
        running.Size(changed));
  }
  Layout before = storage_.layout();
  before.erase(array.resource);
  Adopt(running, commands);
  inputs_.Write(*program_, ContextFor(commands), before);
  return {.edited = true};
}

}  // namespace throng::engine
