#include "server/simulation/step_cache.h"

#include <cstring>
#include <functional>
#include <utility>

namespace throng::engine {
namespace {

// Enough for three pairs of arrays that swap in different steps, with and without a sort.
constexpr std::size_t kMostKinds = 16;

// Each dispatch gets its purpose in place of its random key.
void RecordPasses(const Program& program, const PassContext& context) {
  program.reductions.BeginStep(context);
  for (const Population& population : program.populations) population.BeginStep(context);
  for (const model::StateArray& grid : program.schema().grids) {
    if (grid.role != v1::ROLE_SCRATCH || !context.sizes.parameters.IsOn(grid.when)) continue;
    context.commands.Label("clear " + grid.name);
    context.state.Clear(grid.resource, context.commands);
  }
  program.step.Record(context, std::identity());
}

}  // namespace

void StepCue::Stamp(std::span<std::byte> bytes) const {
  Constants constants;
  std::memcpy(static_cast<void*>(&constants), bytes.data(), sizeof constants);
  constants.random_key = keys(constants.random_key);
  constants.step_number = step_number;
  constants.pointer = pointer;
  std::memcpy(bytes.data(), &constants, sizeof constants);
}

void StepCue::AddTo(gpu::CommandList& list) const {
  for (gpu::Command& command : list.Append(*commands)) {
    if (auto* dispatch = std::get_if<gpu::Command::Dispatch>(&command.action)) {
      Stamp(dispatch->constants);
      dispatch->workload.hash = workload;
    }
  }
}

struct StepCache::Kind {
  bool sort_due;
  Storage::Arrangement before;
  gpu::CommandList commands;
  Storage::Arrangement after;
};

std::shared_ptr<const gpu::CommandList> StepCache::Take(const Program& program,
                                                        const model::Parameters& parameters,
                                                        Storage& state, bool sort_due) {
  for (const auto& kind : kinds_) {
    if (kind->sort_due != sort_due || !state.IsArranged(kind->before)) continue;
    state.Arrange(kind->after);
    return {kind, &kind->commands};
  }
  const auto kind = std::make_shared<Kind>(
      Kind{sort_due, state.arrangement(), gpu::CommandList(program.device, /*timed=*/true)});
  RecordPasses(program, {.commands = kind->commands,
                         .sizes = program.SizesFor(parameters),
                         .state = state,
                         .picture = state,
                         .mutable_state = &state,
                         .sort_due = sort_due});
  kind->after = state.arrangement();
  if (kinds_.size() == kMostKinds) Clear();
  kinds_.push_back(kind);
  return {kind, &kind->commands};
}

}  // namespace throng::engine
