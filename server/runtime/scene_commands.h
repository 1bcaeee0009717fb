#pragma once

#include <cstdint>

#include "server/manifest/parameters.h"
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

// For values that the user gives at a step. Throws Error if one of them is not a look, and a
// command from the index `first` on would replace it without its leaving a trace.
void RefuseReplaced(const model::Values& values, std::uint64_t step, const Commands& commands,
                    int first, const v1::Model& model);

// Edits the commands so that none of them replaces the looks among the values.
void KeepLooks(const model::Values& values, Commands& commands, const v1::Model& model);

}  // namespace throng::engine
