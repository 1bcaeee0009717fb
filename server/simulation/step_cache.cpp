#include "server/simulation/step_cache.h"

#include <bit>
#include <cstring>
#include <functional>
#include <optional>
#include <utility>

namespace throng::engine {
namespace {

// Enough for three pairs of arrays that swap in different steps, with and without a sort.
constexpr std::size_t kMostKinds = 16;

// Each dispatch gets its purpose in place of its random key.
void RecordPasses(const Program& program, const PassContext& context) {
  Population::BeginStep(context);
  for (const model::StateArray& grid : program.schema().grids) {
    if (grid.role != v1::ROLE_SCRATCH || !context.sizes.parameters.IsOn(grid.when)) continue;
    context.commands.Label("clear " + grid.name);
    context.state.Clear(grid.resource, context.commands);
  }
  program.step.Record(context, std::identity());
}

void BringUpToDate(gpu::Command::Dispatch& dispatch, const PassContext& context,
                   const RandomKeys& keys) {
  auto constants = std::bit_cast<Constants>(dispatch.constants);
  constants.random_key = keys(constants.random_key);
  constants.step_number = context.constants.step_number;
  constants.pointer = context.constants.pointer;
  std::memcpy(dispatch.constants.data(), &constants, sizeof constants);
  dispatch.workload.hash = context.workload.hash;
}

}  // namespace

struct StepCache::Kind {
  bool sort_due;
  Storage::Arrangement before;
  gpu::CommandList commands;
  // Empty if the step leaves it as it was.
  std::optional<Storage::Arrangement> after;
};

void StepCache::Record(const Program& program, const PassContext& context, const RandomKeys& keys) {
  const Kind& kind = FindOrRecord(program, context);
  for (gpu::Command& command : context.commands.Append(kind.commands)) {
    if (auto* dispatch = std::get_if<gpu::Command::Dispatch>(&command.action)) {
      BringUpToDate(*dispatch, context, keys);
    }
  }
  if (kind.after) context.mutable_state->Arrange(*kind.after);
}

const StepCache::Kind& StepCache::FindOrRecord(const Program& program, const PassContext& context) {
  Storage& state = *context.mutable_state;
  for (const auto& kind : kinds_) {
    if (kind->sort_due == context.sort_due && state.IsArranged(kind->before)) return *kind;
  }
  Kind kind{context.sort_due, state.arrangement(),
            gpu::CommandList(program.device, /*timed=*/true)};
  RecordPasses(program, {.commands = kind.commands,
                         .sizes = context.sizes,
                         .state = state,
                         .picture = state,
                         .mutable_state = &state,
                         .sort_due = context.sort_due});
  if (!state.IsArranged(kind.before)) kind.after = state.arrangement();
  if (kinds_.size() == kMostKinds) Clear();
  return *kinds_.emplace_back(std::make_shared<Kind>(std::move(kind)));
}

}  // namespace throng::engine
