#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "server/program/program.h"
#include "server/simulation/stop_condition.h"
#include "throng/v1/ensemble.pb.h"

namespace throng::ensemble {

// What all runs of an ensemble have in common, checked.
struct Plan {
  // Throws Error for whatever would be wrong with every run.
  Plan(std::shared_ptr<const engine::Program> compiled, v1::Ensemble asked);

  // These count the steps that a run has done.
  std::uint64_t last_step() const { return settings.warmup() + settings.steps(); }
  bool Samples(std::uint64_t steps_done) const;
  // The most of the device's memory that the whole server could have in use now.
  std::uint64_t MostUsedBytes() const;

  std::shared_ptr<const engine::Program> program;
  // Its scene has the overrides laid over it.
  v1::Ensemble settings;
  std::optional<engine::StopCondition> until;
  v1::EnsembleHeader header;
  // The memory of a copy of the scene.
  std::uint64_t scene_bytes = 0;
};

}  // namespace throng::ensemble
