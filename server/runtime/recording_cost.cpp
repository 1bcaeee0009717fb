#include "server/runtime/recording_cost.h"

#include <algorithm>
#include <array>

#include "server/runtime/slicer.h"

namespace throng::engine {
namespace {

// Returns the number of steps. `costs` gains any that it lacks.
int RehearseBatch(Simulation& simulation, Costs& costs) {
  constexpr int kMostSteps = 32;
  constexpr std::size_t kEnoughCommands = 4096;
  gpu::CommandList list(simulation.program()->device);
  int steps = 0;
  for (; steps < kMostSteps && list.commands().size() < kEnoughCommands; ++steps) {
    simulation.Step(list);
  }
  const auto cut = [&] { return Slicer(list, costs, Seconds(1)).Cut().pieces; };
  std::vector<gpu::Piece> pieces = cut();
  if (pieces.size() < list.commands().size()) {
    costs.merge(NegligibleCosts(list));
    pieces = cut();
  }
  gpu::Submission::Rehearse(list, pieces);
  return steps;
}

}  // namespace

Seconds MeasureRecordingCost(Simulation simulation) {
  Costs costs;
  std::array<Seconds, 9> rounds{};
  for (Seconds& round : rounds) {
    const Clock::time_point start = Clock::now();
    const int steps = RehearseBatch(simulation, costs);
    round = Seconds(Clock::now() - start) / steps;
  }
  std::ranges::sort(rounds);
  return rounds[rounds.size() / 2];
}

}  // namespace throng::engine
