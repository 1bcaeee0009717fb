#pragma once

#include "server/core/darkroom.h"
#include "server/passes/follow_camera.h"
#include "server/passes/late_kernels.h"
#include "server/passes/link_change.h"
#include "server/passes/population.h"
#include "server/passes/reductions.h"
#include "server/program/pass_sequence.h"

namespace throng::engine {

// A model compiled for a device. It never changes, so all of the model's simulations share it.
struct Program {
  // Takes a while, and may run on any thread. Throws Error if a kernel does not compile.
  Program(const gpu::Device& gpu, model::Definition loaded, const Limits& bounds = {},
          model::TrustLevel trust = model::TrustLevel::kTrusted);

  const v1::Manifest& manifest() const { return definition.manifest; }
  const v1::Model& description() const { return definition.description(); }

  const model::StateSchema& schema() const { return definition.schema; }
  // For the first kind of agent.
  SizeContext SizesFor(const model::Parameters& parameters) const;
  Darkroom DarkroomOf(const model::Parameters& parameters) const {
    return {definition, parameters};
  }
  // Everything that a simulation holds on the device. Throws Error for sizes past the limits.
  Layout StateLayout(const model::Parameters& parameters) const;
  // What it holds besides, once it has been drawn.
  Layout TextureLayout(const model::Parameters& parameters) const;

  const gpu::Device& device;
  const Limits limits;
  const model::Definition definition;
  const model::Compiler compiler;
  const PassSequence start;
  const PassSequence step;
  const PassSequence draw;
  const PassSequence bake;
  const FollowCamera follow_camera;
  const LateKernels late_kernels;
  const Reductions reductions;
  // One for each set.
  const std::vector<Population> populations;
  // For each set of links: what removes those whose agents a user has taken away.
  const std::vector<LinkChange> link_burials;
  // For ensembles. Only a model whose agents are born or die has it.
  const gpu::Kernel most_groups;
  const gpu::Kernel write_column;
};

}  // namespace throng::engine
