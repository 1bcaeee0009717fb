#include "server/simulation/reload.h"

#include <algorithm>

#include "server/base/name_lookup.h"
#include "server/simulation/overrides.h"

namespace throng::engine {
namespace {

using google::protobuf::Value;
using model::Parameters;
using model::Values;

bool Differ(const Value& a, const Value& b) {
  return a.SerializeAsString() != b.SerializeAsString();
}

// `base`, with those of the values that are valid for it. `refusals` gets why the others are not.
Parameters WithValid(const Parameters& base, const Values& values,
                     std::vector<std::string>& refusals) {
  Values merged = base.values();
  for (const auto& [key, value] : values) merged[key] = value;
  while (true) {
    try {
      return base.With(merged);
    } catch (const model::KeyError& error) {
      refusals.push_back(
          fmt::format("the value set for {} is dropped: {}", error.key(), error.what()));
      merged.erase(error.key());
    }
  }
}

Values ChangedValues(const v1::Model& model, const v1::Scene& scene) {
  Values changed;
  const Values preset = Parameters(model, scene.preset()).values();
  for (const auto& [key, value] : scene.params()) {
    if (Differ(value, preset.at(key))) changed[key] = value;
  }
  return changed;
}

std::string ChangeThatNeedsReset(const v1::Model& model, const Values& before,
                                 const Values& after) {
  for (const v1::Parameter& parameter : model.parameters()) {
    if (!parameter.needs_reset()) continue;
    for (const std::string& key : model::KeysOf(model, parameter.name(), parameter.per())) {
      if (before.contains(key) && Differ(before.at(key), after.at(key))) {
        return fmt::format("{} has changed, and needs a reset", key);
      }
    }
  }
  return {};
}

// Whether both have links of this name, and they join the same kinds in the same way.
bool SameLinks(const Program& was, const Program& program, const std::string& name) {
  const v1::LinkSet* before = FindNamed(was.description().links(), name);
  const v1::LinkSet* after = FindNamed(program.description().links(), name);
  return before && after && before->source() == after->source() &&
         before->target() == after->target() && before->directed() == after->directed();
}

bool SameGenerator(const Program& was, const Program& program, const std::string& name) {
  const v1::LinkSet& before = GetNamed(was.description().links(), name, "set of links");
  const v1::LinkSet& after = GetNamed(program.description().links(), name, "set of links");
  return before.generator() == after.generator() && before.rewiring() == after.rewiring();
}

// Why the old state cannot serve the new model with these parameters. Empty if it can.
std::string Misfit(const Simulation& old, const Program& program, const Parameters& running) {
  const Program& was = *old.program();
  const SizeContext before = old.sizes();
  const SizeContext after = program.SizesFor(running);
  if (before.world.size != after.world.size || before.world.origin != after.world.origin) {
    return "the world has changed";
  }
  for (const model::AgentSet& set : program.schema().sets) {
    const model::AgentSet* known = FindNamed(was.schema().sets, set.name);
    if (!known) return fmt::format("the kind '{}' is new", set.name);
    if (known->varies != set.varies || (set.lattice && !known->lattice) ||
        before.For(*known).capacity() != after.For(set).capacity()) {
      return fmt::format("the room for {} has changed", set.name);
    }
    // The start passes know only the first agents.
    for (const model::StateArray& field : set.fields) {
      if (set.varies && !FindNamed(known->fields, field.name)) return field.Describe() + " is new";
    }
  }
  for (const model::LinkSet& set : program.schema().links) {
    if (!SameLinks(was, program, set.name) || !SameGenerator(was, program, set.name)) {
      return fmt::format("the links '{}' have changed", set.name);
    }
    // The start passes know only the first links.
    for (const model::StateArray& field : set.fields) {
      if (!was.schema().FindResource(field.resource)) return field.Describe() + " is new";
    }
  }
  if (program.description().species_size() < was.description().species_size()) {
    return "there are fewer species";
  }
  using Kind = model::StateArray::Kind;
  for (const model::StateArray* array : program.schema().arrays()) {
    if (array->kind == Kind::kCounter || !array->saved) continue;
    const model::StateArray* known = was.schema().FindResource(array->resource);
    if (known &&
        (known->type != array->type || before.Of(*known).shape != after.Of(*array).shape)) {
      return array->Describe() + " has changed its type or size";
    }
  }
  return {};
}

bool TakesColumns(const std::vector<ColumnPlace>& before, const std::vector<ColumnPlace>& after,
                  const GivenInput& file) {
  return std::ranges::all_of(file.source.columns(), [&](const auto& column) {
    const ColumnPlace* place = FindNamed(after, column);
    const ColumnPlace& old = GetNamed(before, column, "column");
    return place && place->integer() == old.integer() &&
           place->integer_type() == old.integer_type();
  });
}

bool TakesNumbers(const Program& was, const Program& program, const std::string& name) {
  const model::StateArray& before = ArrayFor(was.schema(), name);
  const model::StateArray& after = ArrayFor(program.schema(), name);
  return before.kind == after.kind && before.type == after.type &&
         before.extents == after.extents && before.max_length == after.max_length;
}

bool TakesInput(const Program& was, const Program& program, const GivenInput& file) {
  const std::string& name = file.source.name();
  if (const model::AgentSet* before = FindNamed(was.schema().sets, name)) {
    const model::AgentSet* after = FindNamed(program.schema().sets, name);
    return after && TakesColumns(ColumnsOf(*before), ColumnsOf(*after), file);
  }
  if (file.links) {
    return SameLinks(was, program, name) &&
           TakesColumns(ColumnsOf(was.schema().link_set(name)),
                        ColumnsOf(program.schema().link_set(name)), file);
  }
  const v1::Input* input = FindNamed(program.description().inputs(), name);
  return input && input->type() == GetInput(was.description(), name).type() &&
         (input->type() != v1::Input::TYPE_NUMBERS || TakesNumbers(was, program, name));
}

bool TakesInputs(const Program& program, const Simulation& old) {
  return std::ranges::all_of(old.inputs().all(), [&](const auto& given) {
    return TakesInput(*old.program(), program, *given.second);
  });
}

// Starts from the scene, with inputs that may have come from files.
Simulation StartWith(const Inputs& inputs, const ModelRevision& revision, const v1::Scene& scene,
                     gpu::CommandList& commands) {
  if (inputs.all().empty()) return {revision.program, scene, commands};
  Snapshot blank{.inputs = inputs};
  *blank.state.mutable_params() = scene.params();
  Simulation next(revision.program, scene, commands, &blank);
  v1::Command restart;
  restart.mutable_restart();
  next.Apply(restart, commands);
  return next;
}

// The old state, without what the new model has no place for.
Snapshot Inheritance(const Simulation& old, const Program& program, const Parameters& running,
                     gpu::CommandList& commands) {
  const std::shared_ptr<const Snapshot> whole = old.TakeSnapshot(commands);
  Snapshot part{.state = whole->state, .inputs = whole->inputs};
  *part.state.mutable_params() = running.values();
  part.state.clear_arrays();
  for (int i = 0; i < whole->state.arrays_size(); ++i) {
    if (!program.schema().FindResource(whole->state.arrays(i).name())) continue;
    *part.state.add_arrays() = whole->state.arrays(i);
    part.contents.push_back(whole->contents[i]);
  }
  part.state.clear_presses();
  for (const v1::Press& press : whole->state.presses()) {
    if (FindNamed(program.description().tools(), press.pointer().tool()))
      *part.state.add_presses() = press;
  }
  return part;
}

}  // namespace

Simulation Reload(const Simulation& old, const ModelRevision& revision, gpu::CommandList& commands,
                  ReloadReport& report) {
  const Program& program = *revision.program;
  const v1::Model& model = program.description();
  v1::Scene scene = old.Scene();
  Values changed = ChangedValues(old.program()->description(), scene);
  const bool keeps_inputs = TakesInputs(program, old);
  if (keeps_inputs) Override(changed, old.inputs().Pins(program));
  if (!FindNamed(model.presets(), scene.preset())) scene.clear_preset();
  const Parameters chosen = WithValid(Parameters(model, scene.preset()), changed, report.warnings);
  std::vector<std::string> told_already;
  const Parameters running = WithValid(chosen, old.sizes().parameters.values(), told_already);

  std::string& reason = report.restart_reason = revision.restart_reason;
  if (reason.empty()) reason = ChangeThatNeedsReset(model, scene.params(), chosen.values());
  if (reason.empty()) reason = Misfit(old, program, running);
  *scene.mutable_source() = revision.source;
  *scene.mutable_params() = chosen.values();
  scene.clear_inputs();
  scene.clear_reading();
  if (!keeps_inputs) {
    reason = "the inputs have changed, so those that were given are dropped";
    return StartWith({}, revision, scene, commands);
  }
  if (!reason.empty()) return StartWith(old.inputs(), revision, scene, commands);

  const Snapshot snapshot = Inheritance(old, program, running, commands);
  Simulation next(revision.program, scene, commands, &snapshot);
  next.ContinueRunOf(old);
  v1::Command catch_up;
  *catch_up.mutable_parameters()->mutable_params() = scene.params();
  next.Apply(catch_up, commands);
  return next;
}

}  // namespace throng::engine
