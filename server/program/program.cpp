#include "server/program/program.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "server/base/error.h"
#include "server/core/kernel_fault.h"
#include "server/core/shader_check_report.h"

namespace throng::engine {
namespace {

void CheckWorld(const SizeContext& sizes, const v1::World& declared) {
  constexpr float kWidest = 1e15;
  for (int axis = 0; axis < sizes.world.dimensions; ++axis) {
    if (const float size = sizes.world.size[axis]; !(size > 0 && size <= kWidest)) {
      throw Invalid("the world's size '{}' must be above 0 and at most {:g}, not {}",
                    declared.size(axis), kWidest, size);
    }
  }
}

std::vector<Population> PopulationsOf(const model::Compiler& compiler) {
  std::vector<Population> populations;
  for (const model::AgentSet& set : compiler.schema().sets) populations.emplace_back(compiler, set);
  return populations;
}

std::vector<LinkChange> LinkBurialsOf(const model::Compiler& compiler) {
  std::vector<LinkChange> burials;
  for (const model::LinkSet& set : compiler.schema().links) {
    burials.emplace_back(compiler, set, LinkChange::Causes{.deaths = true});
  }
  return burials;
}

void CheckLinkCount(const SizeContext& sizes, const model::LinkSet& set) {
  const double count = sizes.parameters.Size(set.name);
  if (count <= sizes.capacity(set)) return;
  throw Invalid("{} = {} is more than their capacity of {}, which is '{}'", set.name, count,
                sizes.capacity(set), set.capacity);
}

void CheckAgents(const SizeContext& sizes, const model::StateSchema& schema, const Limits& limits) {
  std::uint64_t agents = 0;
  std::vector<std::string> capacities;
  for (const model::AgentSet& set : schema.sets) {
    agents += sizes.For(set).capacity();
    capacities.push_back(set.capacity);
  }
  if (agents <= limits.agents) return;
  throw Error(Error::Code::kTooLarge, "{} = {} is past this server's limit of {}",
              fmt::join(capacities, " + "), agents, limits.agents);
}

}  // namespace

Program::Program(const gpu::Device& gpu, model::Definition loaded, const Limits& bounds,
                 model::TrustLevel trust)
    : device(gpu),
      limits(bounds),
      definition(std::move(loaded)),
      compiler(device, definition, trust, Seconds(limits.compile_seconds)),
      start(compiler, Phase::kStart),
      step(compiler, Phase::kStep),
      draw(compiler, Phase::kDraw),
      bake(compiler, Phase::kBake),
      follow_camera(compiler),
      late_kernels(device, definition),
      reductions(compiler, step.used()),
      populations(PopulationsOf(compiler)),
      link_burials(LinkBurialsOf(compiler)),
      most_groups(std::ranges::any_of(schema().sets, &model::AgentSet::varies)
                      ? CompileEngineKernel(compiler, "most_groups.comp")
                      : gpu::Kernel()),
      write_column(CompileEngineKernel(compiler, "write_column.comp")) {}

SizeContext Program::SizesFor(const model::Parameters& parameters) const {
  return {device.info(), parameters, World(manifest().world(), parameters), schema().sets.front()};
}

Layout Program::StateLayout(const model::Parameters& parameters) const {
  const SizeContext sizes = SizesFor(parameters);
  Layout layout = {{"fault", KernelFault::Room()},
                   {"params", {BufferShape{4 * parameters.Pack(false).size()}}},
                   {"look", {BufferShape{4 * parameters.Pack(true).size()}}}};
  CheckWorld(sizes, manifest().world());
  CheckAgents(sizes, schema(), limits);
  for (const model::LinkSet& set : schema().links) CheckLinkCount(sizes, set);
  for (const Population& population : populations) population.Declare(sizes, layout);
  for (const model::StateArray* array : schema().arrays()) {
    const Allocation& allocation = layout[array->resource] = sizes.Of(*array);
    if (!array->sorted.empty()) layout[array->sorted] = allocation;
  }
  for (const model::StateArray& grid : schema().grids) {
    const Allocation& texels = layout[grid.resource];
    if (std::max(texels.image().width, texels.image().height) > limits.grid_side) {
      throw Error(Error::Code::kTooLarge,
                  "{} needs a grid of {}x{}, but this server's limit is {} a side", texels.cause,
                  texels.image().width, texels.image().height, limits.grid_side);
    }
  }
  if (const std::uint64_t inputs = description().inputs_size(); inputs > 0) {
    layout["inputs_given"] = {BufferShape{4 * inputs}};
  }
  start.Declare(sizes, layout);
  step.Declare(sizes, layout);
  reductions.Declare(sizes, layout);
  if (compiler.trust() == model::TrustLevel::kChecked) ShaderCheckReport::Declare(layout);
  return layout;
}

Layout Program::TextureLayout(const model::Parameters& parameters) const {
  Layout layout = {{"fault", KernelFault::Room()}};
  bake.Declare(SizesFor(parameters), layout);
  return layout;
}

}  // namespace throng::engine
