#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "server/program/model_library.h"
#include "server/simulation/snapshot.h"

// Whole simulations on their way into a .throng file or out of one.
namespace throng::engine {

// What a .throng file holds.
struct Archive {
  // Paths are written relative to the `folder` of the file, or else as bare names. Slow for a large
  // state, so keep it off the GPU thread.
  std::string Pack(const std::string& folder = {}) const;

  std::shared_ptr<const Program> program;
  // Without its state, which is the snapshot's.
  v1::Checkpoint header;
  // Null if the simulation starts from the scene.
  std::shared_ptr<const Snapshot> snapshot;
  // For a new simulation: those of the scene's values that the user gave on top of it.
  model::Values overrides;
};

// Reads a .throng file, and compiles its model if need be. Sizes are checked against the model and
// the limits before anything is unpacked. Throws Error that names the file.
Archive Unpack(std::string_view bytes, const std::string& file_name, const ModelLibrary& library,
               const std::string& folder = {});

}  // namespace throng::engine
