#include "server/core/pass_context.h"

#include <algorithm>
#include <utility>

namespace throng::engine {
namespace {

Constants Completed(const PassContext& context, PassContext::Arguments arguments) {
  Constants constants = context.constants;
  const World& world = context.sizes.world;
  constants.world_origin = world.origin;
  constants.world_boundary = world.boundary;
  constants.world_size = world.size;
  std::ranges::transform(arguments, constants.arguments.begin(), &Argument::bits);
  return constants;
}

}  // namespace

PassContext PassContext::For(const model::AgentSet& set) const {
  return {commands,       sizes.For(set), state,    picture,     constants, workload,
          first_new_slot, mutable_state,  sort_due, fixed_links, placed};
}

void PassContext::Dispatch(const gpu::Kernel& kernel, gpu::GroupSource groups, Arguments arguments,
                           const gpu::Resources& extra) const {
  if (kernel.Uses("touches__slots")) commands.Clear(state.buffer("touches"));
  commands.Dispatch(kernel, std::move(groups), gpu::BytesOf(Completed(*this, arguments)),
                    {&extra, &picture.resources(), &state.resources()}, workload);
}

void PassContext::DispatchOverAgents(const gpu::Kernel& kernel, Arguments arguments,
                                     const gpu::Resources& extra) const {
  // Stacked worlds share a dispatch, so it cannot simply take its size from the population of one.
  const gpu::Buffer& population = state.buffer(sizes.set.Own("population"));
  if (sizes.set.varies && !population.placeholder()) {
    return Dispatch(kernel, population, arguments, extra);
  }
  Dispatch(kernel, kernel.Cover(sizes.capacity()), arguments, extra);
  if (sizes.set.varies) commands.NoteEnoughGroups(population);
}

void PassContext::AdoptSortedAgents() const {
  for (const model::StateArray& field : sizes.set.fields)
    mutable_state->Swap(field.resource, field.sorted);
}

std::uint32_t PassContext::PlacedAgents() const {
  const auto own =
      std::ranges::find(placed, sizes.set.name, [](const auto& it) { return it.first; });
  return own == placed.end() ? 0 : own->second;
}

LiveCount::LiveCount(const PassContext& context) : most_(context.sizes.agents()) {
  const model::AgentSet& set = context.sizes.set;
  if (!set.varies) return;
  most_ = context.sizes.capacity();
  population_ = context.commands.Read(context.state.buffer(set.Own("population")));
}

std::uint32_t LiveCount::get() const {
  return population_.size() == 0 ? most_
                                 : std::min(most_, population_.contents<std::uint32_t>()[3]);
}

}  // namespace throng::engine
