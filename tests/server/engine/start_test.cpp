// Agents that a user gives, and worlds too large for their speed.

#include "tests/server/engine/sample_model.h"

namespace throng::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(GivenAgents, AreSeenByEveryStartPassAndSurviveThem) {
  Sim sim(CompileModel(SampleModel(R"(
    start = [{ function = "scatter" }, { function = "note", primitive = "neighbours", radius = 5 }]
    fields = { position = { type = "vec2" }, seen = { type = "uint" }, home = { type = "float" } })",
                                   R"(
    void scatter(inout Agent a) { a.position = random_position(); }
    void note(inout Agent a) {
      for_each_neighbour(other, 5.0) ++a.seen;
      a.home = a.position.x;
      a.position.y = 0.0;
    })")),
          "");
  const Table agents = sim.WriteAgents({{"x", {90, 10, 12}}, {"y", {7, 8, 9}}}).Agents();
  EXPECT_THAT(agents.at("seen"), ElementsAre(0, 1, 1));
  EXPECT_THAT(agents.at("home"), ElementsAre(90, 10, 12));
  EXPECT_THAT(agents.at("y"), ElementsAre(7, 8, 9));
}

TEST(Motion, ThatRoundingWouldLoseIsRefusedHoweverItComesAbout) {
  const auto lost = HasSubstr("would be lost in rounding");
  Sim sim("vicsek", "agents=1 width=8192 noise=0");
  EXPECT_THAT(ErrorOf([&] { sim.Set("width=8193"); }), lost);
  EXPECT_THAT(ErrorOf([&] { sim.Set("speed=0.001"); }), lost);
  EXPECT_THAT(ErrorOf([] { Sim("predators", "speed.1=1e-6"); }), lost);
  sim.WriteAgents({{"x", {8100}}, {"heading", {0}}}).Step(100);
  EXPECT_NEAR(sim.Agents().at("x")[0], 8103, 0.01 * 3);
  EXPECT_EQ(ErrorOf([&] { sim.Set("speed=0 width=1e6", /*reset=*/true); }), "no error");
  EXPECT_THAT(ErrorOf([] { Sim("circles", "width=5").WriteAgents({{"x", {600'000}}}); }),
              HasSubstr("x must be within 16384 of 0"));
}

TEST(Start, WrittenAgentsResetASimulationOnlyBeforeItsFirstStep) {
  Sim sim("vicsek", "agents=10");
  const auto write_one_agent = [&] {
    engine::Columns columns;
    columns.Add()->set_name("x");
    columns[0].set_values(std::string(4, '\0'));
    engine::AgentUpload upload;
    upload.Append(columns);
    engine::Effects effects;
    sim.Run([&](auto& commands) { effects = sim.simulation().WriteAgents({}, upload, commands); });
    return effects;
  };
  EXPECT_TRUE(write_one_agent().reset);
  sim.Step();
  EXPECT_FALSE(write_one_agent().reset);
  EXPECT_EQ(sim.simulation().step(), 1);
}

}  // namespace
}  // namespace throng::test
