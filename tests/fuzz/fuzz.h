#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "server/base/error.h"
#include "server/program/model_library.h"
#include "server/program/scene_errors.h"
#include "server/runtime/scene_commands.h"
#include "server/simulation/timeline.h"
#include "throng/v1/checkpoint.pb.h"

// A parser may refuse its input with Error. Any other exception, crash, leak or hang is a finding.
namespace throng::fuzz {

inline int Try(void (*parse)(const std::string&), const std::uint8_t* data, std::size_t size) {
  try {
    parse({reinterpret_cast<const char*>(data), size});
  } catch (const Error& refusal) {
    if (*refusal.what() == '\0') std::abort();
  }
  return 0;
}

// The limits keep a valid but huge input from counting as a finding.
inline const engine::ModelLibrary& Models() {
  static const auto& device = *new gpu::Device({});
  static const auto& library = *new engine::ModelLibrary(device, {.upload_mib = 64});
  return library;
}

// What a new simulation does with its scene, short of running kernels.
inline void CheckScene(const v1::Checkpoint& start) {
  const v1::Scene& scene = start.scene();
  const auto program = Models().Compile(scene.model());
  const model::Parameters parameters = engine::WithBlame(
      model::Parameters(program->description(), scene.preset()), scene.params(), scene, "params");
  program->StateLayout(parameters);
  engine::CheckCommands(scene, program->description());
  const engine::Timeline timeline(*program, scene, parameters);
  for (const std::uint64_t step : {scene.start_step(), scene.start_step() + 7, ~std::uint64_t{0}}) {
    parameters.With(timeline.ValuesAt(step));
    timeline.CameraAt(step, program->SizesFor(parameters).world);
  }
}

}  // namespace throng::fuzz
