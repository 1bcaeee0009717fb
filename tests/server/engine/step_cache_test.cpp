// Steps that are copied from a recording, against steps that the passes record afresh.

#include <algorithm>

#include "tests/server/engine/sample_model.h"
#include "tests/server/harness.h"

namespace throng::test {
namespace {

TEST(StepCache, CopiedStepsEqualFreshOnes) {
  const std::vector<std::array<std::string, 3>> scenes = {
      {"physarum", "agents=500 width=48 height=32", "attract"},
      {"space", "agents=600", ""},
      {"floxels", "agents=200 width=4 height=3", "gather"},
      {"predators", "", ""}};
  for (const auto& [model, params, tool] : scenes) {
    Sim copied(model, params, {.start_step = 27});
    Sim fresh(model, params, {.start_step = 27});
    for (int step = 0; step < 9; ++step) {
      if (step > 3 && !tool.empty()) {
        for (Sim* sim : {&copied, &fresh}) sim->Point(tool, 0.3 * step, 1);
      }
      copied.Step();
      // Setting parameters, even none, drops the recordings.
      fresh.Set("").Step();
    }
    EXPECT_EQ(copied.Hash(), fresh.Hash()) << model;
  }
}

TEST(StepCache, AStepSharesTheDescriptorSetsOfTheOneBefore) {
  const Sim sim("vicsek", "agents=100", {.start_step = 1});
  std::array<std::vector<const gpu::BoundKernel*>, 3> bound;
  for (auto& of_step : bound) {
    sim.Run([&](gpu::CommandList& commands) {
      sim.simulation().Step(commands);
      for (const gpu::Command& command : commands.commands()) {
        const auto* dispatch = std::get_if<gpu::Command::Dispatch>(&command.action);
        if (dispatch) of_step.push_back(dispatch->bound.get());
      }
    });
  }
  EXPECT_THAT(bound[2], testing::AllOf(testing::Not(testing::IsEmpty()), bound[1]));
}

}  // namespace
}  // namespace throng::test
