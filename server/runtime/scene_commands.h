#pragma once

#include <cstdint>

#include "server/manifest/parameters.h"
#include "server/simulation/simulation.h"
#include "throng/v1/model.pb.h"
#include "throng/v1/scene.pb.h"

// What a scene's commands will do, as far as can be told without applying them.
namespace throng::engine {

using Commands = google::protobuf::RepeatedPtrField<v1::Command>;

inline bool Resets(const v1::Command& command) {
  return command.has_restart() || command.parameters().reset();
}

// Throws Error for a command that is out of order or not valid.
void CheckCommands(const v1::Scene& scene, const v1::Model& model);

// The commands of the scene that a simulation was just made from, with the looks among the
// overrides kept. Throws what CheckCommands does, and if the scene would replace an override.
Commands CheckedCommands(const v1::Scene& scene, const model::Values& overrides,
                         const Simulation& simulation);

// Whether a release without a results version recorded the scene. Its commands then ran just as
// they stand: presets were not made whole, and no speed was refused.
bool RunsVerbatim(const v1::Scene& scene);

// A command that has fallen due, as it is to be applied. Throws Error if it is to be refused.
v1::Command ReadyToApply(const v1::Command& due, const Simulation& simulation, bool verbatim);

// For values that the user gives at a step. Throws Error if one of them is not a look, and a
// command from the index `first` on would replace it without its leaving a trace.
void RefuseReplaced(const model::Values& values, std::uint64_t step, const Commands& commands,
                    int first, const v1::Model& model);

// Edits the commands so that none of them replaces the looks among the values.
void KeepLooks(const model::Values& values, Commands& commands, const v1::Model& model);

}  // namespace throng::engine
