// Measuring, hashing and replacing state.

#include <algorithm>
#include <cmath>
#include <random>

#include "tests/server/engine/sample_model.h"

namespace throng::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Sim Meter() {
  const model::Files files = SampleModel(
      R"(step = [{ function = "spoil" }]
fields.value = { type = "float" }
fields.shown = { type = "float", role = "display" }
stats = { sum = { reduce = "sum" }, mean = {}, most = { reduce = "max" } })",
      R"(void spoil(inout Agent a) { a.shown += 1.0; if (a.id == 99u) a.value /= a.value; }
float stat_sum(Agent a) { return a.value; }
float stat_mean(Agent a) { return a.value; }
float stat_most(Agent a) { return a.value; })");
  return {CompileModel(files), ""};
}

TEST(Stats, AreExactWhereFloatsWouldCancel) {
  std::mt19937 random(1);
  std::vector<double> values = {0.125};
  for (int i = 0; i < 20'001; ++i) {
    values.push_back(std::uniform_real_distribution<float>(-1e9, 1e9)(random));
    values.push_back(-values.back());
  }
  std::ranges::shuffle(values, random);
  auto stats = Meter().WriteAgents({{"value", values}}).Stats();
  EXPECT_EQ(stats["sum"], 0.125);
  EXPECT_EQ(stats["mean"], 0.125 / 40'003);
  EXPECT_EQ(stats["most"], std::ranges::max(values));
}

TEST(Stats, HandleNegativeAndUndefinedValues) {
  Sim sim = Meter();
  EXPECT_THAT(
      sim.WriteAgents({{"value", {-3.5, -1.25}}}).Stats(),
      ElementsAre(std::pair("mean", -2.375), std::pair("most", -1.25), std::pair("sum", -4.75)));
  sim.WriteAgents({{"id", {1, 99}}, {"value", {1, 0}}}).Step();
  for (const auto& [name, figure] : sim.Stats()) EXPECT_TRUE(std::isnan(figure)) << name;
}

TEST(Hash, TellsWhoHasWhichValueButIgnoresDisplayState) {
  Sim sim = Meter();
  const std::string hash = sim.WriteAgents({{"id", {1, 2}}, {"value", {5, 6}}}).Hash();
  EXPECT_EQ(sim.Step().Hash(), hash);
  EXPECT_EQ(sim.WriteAgents({{"id", {2, 1}}, {"value", {6, 5}}}).Hash(), hash);
  EXPECT_NE(sim.WriteAgents({{"id", {1, 2}}, {"value", {6, 5}}}).Hash(), hash);
  EXPECT_NE(sim.WriteAgents({{"id", {1, 2}}, {"value", {5, std::nextafter(6.0F, 7.0F)}}}).Hash(),
            hash);
}

TEST(Hash, CoversEveryTexel) {
  Sim sim("physarum", "agents=1 width=67 height=65");
  std::vector<float> trail(4 * 67 * 65);
  const std::string empty = sim.Hash();
  trail[trail.size() - 2] = 1e-30F;
  EXPECT_NE(sim.WriteGrid("trail", trail).Hash(), empty);
}

TEST(Upload, KeepsIdsAndFillsInStartingValues) {
  const Table fresh = Sim("boids", "agents=41").Agents();
  Sim sim("boids");
  sim.WriteAgents({{"id", {40, 7}}, {"x", {-10, 1290}}});
  const Table agents = sim.Agents();
  EXPECT_THAT(agents.at("x"), ElementsAre(10, 1270));
  EXPECT_THAT(agents.at("vy"), ElementsAre(fresh.at("vy")[7], fresh.at("vy")[40]));
  EXPECT_THAT(sim.Step(3).Set("agents=4").Agents().at("id"), ElementsAre(7, 40, 41, 42));
}

TEST(Upload, RefusesBadValuesAndChangesNothing) {
  Sim sim("markov", "boundary=reflect");
  const std::string hash = sim.Step(2).Hash();
  const std::vector<std::pair<Table, std::string>> refusals = {
      {{{"id", {3, 4, 3}}}, "duplicate id 3"},
      {{{"x", {1, 900}}}, "x must be inside the walls, from 0 to below 900, not 900"},
      {{{"y", {std::nan("")}}}, "y must be a finite number"},
      {{{"species", {4}}}, "species must be a whole number from 0 to 3, not 4"},
      {{{"specie", {0}}}, "unknown column 'specie'; did you mean 'species'?"},
      {{{"x", {}}}, "agents must be a whole number from 1"}};
  for (const auto& refusal : refusals) {
    EXPECT_THAT(ErrorOf([&] { sim.WriteAgents(refusal.first); }), HasSubstr(refusal.second));
  }
  EXPECT_EQ(sim.Hash(), hash);
}

}  // namespace
}  // namespace throng::test
