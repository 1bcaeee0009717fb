// Agents that a model sorts stay stored by cell, for speed, whatever else is done with them.

#include <algorithm>

#include "tests/server/engine/sample_model.h"
#include "tests/server/harness.h"

namespace throng::test {
namespace {

// They stand still, half of them at each end of the world.
std::shared_ptr<const engine::Program> TwoCamps(bool dying) {
  return CompileModel(SampleModel(
      std::string(dying ? "capacity = 'agents'\n" : "") + R"(start = [{ function = "start" }]
step = [{ primitive = "sort", radius = 10 }, { function = "live" }]
[fields]
position = { type = "vec2" })",
      fmt::format(R"(
void start(inout Agent agent) {{ agent.position = vec2(agent.id % 2u == 0u ? 5 : 85); }}
void live(inout Agent agent) {{ {} }})",
                  dying ? "if (agent.id % 50u == step_number) die();" : ""),
      R"({ size = [100, 100], boundary = "wrap" })"));
}

// How often the camp changes from one slot to the next: once, if they are sorted.
int CampChanges(const Sim& sim, int agents) {
  gpu::Buffer copy;
  sim.Run([&](gpu::CommandList& commands) {
    copy = commands.Read(sim.simulation().ContextFor(commands).state.buffer("field_id"));
  });
  const auto ids = copy.contents<std::uint32_t>();
  int changes = 0;
  for (int slot = 1; slot < agents; ++slot) changes += ids[slot] % 2 != ids[slot - 1] % 2;
  return changes;
}

TEST(StorageOrder, ReadingAndSavingLeaveItAlone) {
  Sim sim(TwoCamps(false), "agents=1000");
  sim.Step(2);
  EXPECT_TRUE(std::ranges::is_sorted(sim.Agents().at("id")));
  sim.Save();
  EXPECT_EQ(CampChanges(sim, 1000), 1);
}

TEST(StorageOrder, TheNextStepRestoresItAfterAStartOrAnEdit) {
  Sim sim(TwoCamps(false), "agents=1000", {.start_step = 5});
  EXPECT_EQ(CampChanges(sim, 1000), 999);
  EXPECT_EQ(CampChanges(sim.Step(), 1000), 1);
  EXPECT_EQ(CampChanges(sim.Set("agents=800").Step(), 800), 1);
  EXPECT_EQ(CampChanges(sim.Set("agents=1200").Step(), 1200), 1);
}

TEST(StorageOrder, SurvivorsKeepIt) {
  Sim sim(TwoCamps(true), "agents=1000");
  sim.Step(3);
  ASSERT_EQ(sim.Stats().at("population"), 940);
  EXPECT_EQ(CampChanges(sim, 940), 1);
}

}  // namespace
}  // namespace throng::test
