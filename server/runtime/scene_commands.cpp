#include "server/runtime/scene_commands.h"

#include <algorithm>
#include <string>
#include <string_view>

#include "server/base/name_lookup.h"
#include "server/program/scene_errors.h"
#include "server/simulation/overrides.h"
#include "server/simulation/pointer_queue.h"

namespace throng::engine {
namespace {

bool Sets(const v1::Command& command, std::string_view key) {
  const v1::ParameterChange& change = command.parameters();
  return !change.preset().empty() || std::ranges::any_of(change.params(), [&](const auto& it) {
    return Overlap(it.first, key);
  });
}

bool IsLook(std::string_view key, const v1::Model& model) {
  const v1::Parameter* parameter = FindNamed(model.parameters(), key.substr(0, key.find('.')));
  return parameter && parameter->kind() == v1::Parameter::KIND_LOOK;
}

}  // namespace

void CheckCommands(const v1::Scene& scene, const v1::Model& model) {
  const model::Parameters defaults(model);
  std::uint64_t earliest = 0;
  for (int i = 0; i < scene.commands_size(); ++i) {
    const v1::Command& command = scene.commands(i);
    Blaming(scene, fmt::format("commands.{}", i), [&] {
      try {
        if (command.step() < earliest) throw Invalid("it comes after one at step {}", earliest);
        if (command.has_pointer()) PointerQueue().Apply(model, command.pointer());
        if (command.has_parameters()) {
          const std::string& preset = command.parameters().preset();
          (preset.empty() ? defaults : model::Parameters(model, preset))
              .With(command.parameters().params());
        }
        if (command.change_case() == v1::Command::CHANGE_NOT_SET) {
          throw Invalid("it needs one of parameters, pointer, restart and hash");
        }
      } catch (const Error& error) {
        throw Invalid("the command at step {}: {}", command.step(), error.what());
      }
    });
    earliest = Resets(command) ? 0 : command.step();
  }
}

Commands CheckedCommands(const v1::Scene& scene, const model::Values& overrides,
                         const Simulation& simulation) {
  const v1::Model& model = simulation.program()->description();
  if (!scene.commands().empty()) CheckCommands(scene, model);
  simulation.timeline().RefuseStartValues(overrides);
  Commands commands = scene.commands();
  RefuseReplaced(overrides, simulation.step(), commands, 0, model);
  KeepLooks(overrides, commands, model);
  return commands;
}

bool RunsVerbatim(const v1::Scene& scene) {
  return scene.results_version() == 0 && !scene.recorded_on().empty();
}

v1::Command ReadyToApply(const v1::Command& due, const Simulation& simulation, bool verbatim) {
  v1::Command command = verbatim ? due : simulation.MadeWhole(due);
  if (!verbatim) simulation.CheckMotionAfter(command);
  command.set_step(simulation.step());
  return command;
}

// A value leaves a trace if some step uses it, and no reset comes after its replacement.
void RefuseReplaced(const model::Values& values, std::uint64_t step, const Commands& commands,
                    int first, const v1::Model& model) {
  bool reset_follows = false;
  for (int i = commands.size() - 1; i >= first && !values.empty(); --i) {
    const v1::Command& command = commands[i];
    reset_follows = reset_follows || Resets(command);
    if (!reset_follows && command.step() > step) continue;
    for (const auto& [key, value] : values) {
      if (!Sets(command, key) || IsLook(key, model)) continue;
      throw Invalid(
          "the command at step {} of the scene or recording sets {}, and would replace the value "
          "that you give; start from a scene without it",
          command.step(), key);
    }
  }
}

void KeepLooks(const model::Values& values, Commands& commands, const v1::Model& model) {
  model::Values looks;
  for (const auto& entry : values) {
    if (IsLook(entry.first, model)) looks.insert(entry);
  }
  if (looks.empty()) return;
  for (v1::Command& command : commands) {
    if (std::ranges::any_of(looks, [&](const auto& look) { return Sets(command, look.first); })) {
      Override(*command.mutable_parameters()->mutable_params(), looks);
    }
  }
}

}  // namespace throng::engine
