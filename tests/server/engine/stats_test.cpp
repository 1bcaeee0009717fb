// What stats can measure, and rules that read them.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "server/base/name_lookup.h"
#include "server/manifest/load_model.h"
#include "server/passes/primitives.h"
#include "tests/server/engine/model_suite.h"
#include "tests/server/ensembles.h"

namespace throng::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;
using testing::StartsWith;

model::Files CensusFiles() {
  return {{"model.toml", R"(species = ["red", "blue"]
world = { size = [10, 10, 10], boundary = "wrap" }
draw = [{ function = "ground", over = "pixels" }]
start = [{ function = "begin" }, { function = "visit", over = "visits" }, { function = "fill", over = "rock" }]
step = [{ function = "note", over = "once" }, { function = "drift" }]
tables.seen = { type = "float", size = 12 }
[fields]
velocity = { type = "vec3" }
wealth = { type = "float" }
debt = { type = "int" }
adult = { type = "bool" }
species = { type = "uint" }
[grids]
visits = { type = "uint", size = [8, 4], per = "species" }
rock = { type = "uint", size = [3, 4, 5] }
[stats]
polarisation = {}
poorest = { column = "wealth", reduce = "min" }
spread = { column = "wealth", reduce = "variance" }
adult_wealth = { column = "wealth", where = "is_adult" }
adult_top = { column = "wealth", where = "is_adult", reduce = "max" }
adult_total = { column = "wealth", where = "is_adult", reduce = "sum" }
adults = { column = "adult", per = "species" }
doubled = { per = "species", where = "belongs" }
wealths = { column = "wealth", bins = 30, range = [-1, 2] }
debts = { column = "debt", bins = 2, range = [-2, 2], per = "species" }
least_debt = { column = "debt", reduce = "min" }
all_debt = { column = "debt", reduce = "sum" }
visits = { over = "visits", column = "value", reduce = "sum" }
busiest = { over = "visits", column = "value", reduce = "max", per = "species" }
deep_rock = { over = "rock", where = "is_deep", reduce = "sum" })"},
          {"rules.glsl", R"(
void begin(inout Agent agent) {
  agent.wealth = random();
  agent.debt = int(agent.id % 7u) - 4;
  agent.adult = agent.id % 3u == 0u;
  agent.species = agent.id % 2u;
}
void visit(ivec2 texel) {
  store_visits(texel, 0u, 16777217u);
  store_visits(texel, 1u, uint(texel.x));
}
void fill(ivec3 texel) { store_rock(texel, 100000001u + uint(texel.z)); }

bool is_adult(Agent agent) { return agent.adult; }
bool belongs(Agent agent, uint species) { return agent.species == species; }
float stat_doubled(Agent agent, uint species) { return 2.0 * agent.wealth; }
bool is_deep(uint value) { return value > 100000003u; }
uint stat_deep_rock(uint value) { return value; }

void note() {
  float values[] = {stats.polarisation, stats.poorest, stats.spread, stats.adult_wealth, stats.adult_top,
                    stats.adults[1], stats.wealths.bins[19], stats.debts[1].below, stats.least_debt,
                    stats.all_debt, stats.visits, stats.busiest[1]};
  for (int i = 0; i < 12; ++i) seen[i] = values[i];
}
void drift(inout Agent agent) { agent.wealth += (0.25 - stats.spread) * (random() - 0.5); })"},
          {"draw.glsl", "vec3 ground(vec2 pixel) { return vec3(0); }"}};
}

using CensusStats = ModelSuite<CensusFiles>;

// In two passes, which nothing can cancel in.
double PlainVariance(const std::vector<double>& values) {
  const auto count = static_cast<long double>(values.size());
  const long double mean = std::reduce(values.begin(), values.end(), 0.0L) / count;
  long double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return static_cast<double>(squares / count);
}

TEST_F(CensusStats, TakeColumnsAndCountOnlyThoseThatPassTheFilter) {
  Sim sim(program, "");
  sim.WriteAgents({{"wealth", {5, -2.5, 1, 8}},
                   {"adult", {1, 0, 1, 0}},
                   {"species", {0, 0, 1, 0}},
                   {"vx", {2, 0, 0, 0}},
                   {"vz", {0, 3, 4, 5}}});
  const auto stats = sim.Stats();
  EXPECT_NEAR(stats.at("polarisation"), std::sqrt(10) / 4, 1e-6);
  EXPECT_EQ(stats.at("poorest"), -2.5);
  EXPECT_EQ(stats.at("adult_wealth"), 3);
  EXPECT_EQ(stats.at("adult_top"), 5);
  EXPECT_EQ(stats.at("adult_total"), 6);
  EXPECT_EQ(stats.at("adults.0"), 1.0 / 3);
  EXPECT_EQ(stats.at("adults.1"), 1);
  EXPECT_EQ(stats.at("doubled.0"), 7);
  EXPECT_EQ(stats.at("doubled.1"), 2);
  EXPECT_EQ(stats.at("least_debt"), -4);
  EXPECT_EQ(stats.at("all_debt"), -4 - 3 - 2 - 1);
}

TEST_F(CensusStats, OfNobodyAreNanButForSums) {
  Sim sim(program, "");
  const auto stats = sim.WriteAgents({{"adult", {0, 0}}}).Stats();
  EXPECT_THAT(stats.at("adult_wealth"), IsNan());
  EXPECT_THAT(stats.at("adult_top"), IsNan());
  EXPECT_EQ(stats.at("adult_total"), 0);
  EXPECT_THAT(sim.Step().TableValues("seen")[3], IsNan());
}

TEST_F(CensusStats, VarianceLosesNothingToALargeMeanOrToOrder) {
  Sim sim(program, "");
  std::mt19937 random(1);
  for (const auto& [mean, deviation] :
       {std::pair{1e6F, 1.0F}, {-3e14F, 1e8F}, {1e-9F, 1e-15F}, {0.0F, 50.0F}}) {
    std::vector<double> values(5000);
    for (double& value : values) value = std::normal_distribution(mean, deviation)(random);
    const double expected = PlainVariance(values);
    const double measured = sim.WriteAgents({{"wealth", values}}).Stats().at("spread");
    EXPECT_NEAR(measured, expected, 1e-12 * expected) << mean;
    std::ranges::shuffle(values, random);
    EXPECT_EQ(sim.WriteAgents({{"wealth", values}}).Stats().at("spread"), measured);
    EXPECT_NEAR(sim.Step().TableValues("seen")[2], expected, 1e-6 * expected) << mean;
  }
  EXPECT_EQ(sim.WriteAgents({{"wealth", {0.1, 0.1, 0.1}}}).Stats().at("spread"), 0);
}

TEST_F(CensusStats, ABinHoldsItsLowerEdgeAndTheLastItsUpperToo) {
  Sim sim(program, "");
  const auto under = [](float edge) { return std::nextafter(edge, -9.0F); };
  sim.WriteAgents({{"wealth", {under(-1), -1, -1e-30, 0, under(0.7F), 0.7, 0.7, 2, 2.000001}}});
  std::map<std::string, double> filled = sim.Stats();
  std::erase_if(filled, [](const auto& stat) {
    return !stat.first.starts_with("wealths.") || stat.second == 0;
  });
  const std::map<std::string, double> expected = {
      {"wealths.below", 1}, {"wealths.0", 1},  {"wealths.9", 1},  {"wealths.10", 1},
      {"wealths.16", 1},    {"wealths.17", 2}, {"wealths.29", 1}, {"wealths.above", 1}};
  EXPECT_EQ(filled, expected);

  // Each species has each debt from -4 to 2 a thousand times.
  const auto stats = Sim(program, "agents=14000").Stats();
  EXPECT_THAT((std::array{stats.at("debts.1.below"), stats.at("debts.1.0"), stats.at("debts.1.1"),
                          stats.at("debts.1.above")}),
              ElementsAre(2000, 2000, 3000, 0));
}

TEST_F(CensusStats, CountWholeNumbersInGridsExactly) {
  const auto stats = Sim(program, "").Stats();
  EXPECT_EQ(stats.at("visits"), 32.0 * 16777217 + 4 * 28);
  EXPECT_EQ(stats.at("busiest.0"), 16777217);
  EXPECT_EQ(stats.at("busiest.1"), 7);
  EXPECT_EQ(stats.at("deep_rock"), 12.0 * (100000004 + 100000005));
}

TEST_F(CensusStats, ReachTheRulesAsTheyWereBeforeTheStep) {
  Sim sim(program, "agents=3001");
  const auto stats = sim.Step(2).Stats();
  const std::vector<float> seen = sim.Step().TableValues("seen");
  const std::array keys = {"polarisation", "poorest",  "spread",     "adult_wealth",
                           "adult_top",    "adults.1", "wealths.19", "debts.1.below",
                           "least_debt",   "all_debt", "visits",     "busiest.1"};
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const auto expected = static_cast<float>(stats.at(keys[i]));
    EXPECT_NEAR(seen[i], expected, i == 2 ? 1e-7 : 0) << keys[i];
  }
}

TEST_F(CensusStats, ThatRulesReadAreTheSameInAnyBatchOrEnsemble) {
  v1::Ensemble settings;
  settings.set_steps(20);
  settings.set_until("debts.0.below > 1e9");
  const std::vector<std::string> params = {"agents=300", "agents=301", "agents=290"};
  std::vector<v1::EnsembleRun> runs;
  std::vector<std::string> hashes;
  for (const std::string& each : params) {
    runs.push_back(RunOf(runs.size(), each));
    Sim alone(program, each, {.seed = runs.back().seed()});
    alone.Step(7).Stats();
    hashes.push_back(alone.Step(13).Hash());
  }
  const EnsembleResults together = RunEnsemble(program, settings, runs);
  EXPECT_EQ(together.Hashes(), hashes);
  EXPECT_EQ(together.LargestBatch(), runs.size());
}

TEST_F(CensusStats, ThatRulesReadNeedNoPlaceInACheckpoint) {
  Sim unbroken(program, "agents=300");
  unbroken.Step(3);
  std::shared_ptr<const engine::Snapshot> snapshot;
  unbroken.Run([&](auto& commands) { snapshot = unbroken.simulation().TakeSnapshot(commands); });
  Sim resumed(program, "");
  resumed.Run([&](auto& commands) {
    resumed.simulation() =
        engine::Simulation(program, unbroken.simulation().Scene(), commands, snapshot.get());
  });
  EXPECT_EQ(resumed.Step(3).Hash(), unbroken.Step(3).Hash());
}

TEST_F(CensusStats, AreTheSameWithTheKernelsOfAGpu) {
  Sim wide(std::make_shared<engine::Program>(MachineWith(8, true).device, program->definition), "");
  Sim usual(program, "");
  for (Sim* sim : {&wide, &usual}) sim->Step(3);
  EXPECT_EQ(wide.Stats(), usual.Stats());
  EXPECT_EQ(wide.Hash(), usual.Hash());
}

model::Files PastureFiles(const std::string& stats, const std::string& rules = "") {
  return {{"model.toml", "stats = { " + stats + R"( }
species = ["a", "b", "c", "d", "e"]
kinds.cows.fields = { milk = { type = "float" }, age = { type = "int" } }
kinds.flies = { singular = "fly", fields = { age = { type = "int" } } })"},
          {"rules.glsl", rules}};
}

TEST(Stats, LearnTheirKindFromTheirColumnOrFilter) {
  const model::Definition definition = model::LoadModel(
      "pasture",
      PastureFiles("milk = { column = 'milk' }, old = { column = 'age', where = 'is_old' }",
                   "bool is_old(Fly fly) { return fly.age > 9; }"),
      engine::Primitives());
  EXPECT_EQ(GetNamed(definition.description().stats(), "milk", "stat").over(), "cows");
  EXPECT_EQ(GetNamed(definition.description().stats(), "old", "stat").over(), "flies");
}

TEST(Stats, ThatCannotBeMeasuredAreRefusedAtTheirLine) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"column = 'mlik'", "did you mean 'milk'"},
      {"column = 'age'", "in each of cows, flies"},
      {"column = 'milk', over = 'flies'", "unknown column 'milk'"},
      {"column = 'milk', where = 'age > 3'", "the name of a function"},
      {"column = 'milk', reduce = 'length_of_mean'", "returns a vector"},
      {"column = 'milk', per = 'species'", "the field 'species'"},
      {"over = 'once', where = 'f'", "neither 'where' nor 'column'"},
      {"column = 'milk', bins = 3", "two rising numbers"},
      {"column = 'milk', bins = 3, range = [0, inf]", "two rising numbers"},
      {"column = 'milk', bins = 4000000000, range = [0, 1]", "from 1 to 1000"},
      {"column = 'milk', bins = 99, range = [1e9, 1000000001]", "too narrow"},
      {"column = 'milk', bins = 3, reduce = 'sum'", "only a histogram"},
      {"over = 'cows', per = 'species', bins = 999, range = [0, 1]", "4096 values"}};
  for (const auto& one : cases) {
    EXPECT_THAT(ErrorOf([&] {
                  model::LoadModel("pasture", PastureFiles("s = { " + one.first + " }"),
                                   engine::Primitives());
                }),
                AllOf(StartsWith("model.toml:1"), HasSubstr(one.second)));
  }
}

TEST(Stats, CanBeReadOnlyByStepPasses) {
  const auto error = [](const std::string& stats, const std::string& rules) {
    model::Files files = PastureFiles("milk = { column = 'milk' }" + stats, "\n" + rules);
    files["model.toml"].insert(0, "draw = [{ function = 'ground', over = 'pixels' }]\n");
    files["draw.glsl"] = "vec3 ground(vec2 pixel) { return vec3(0); }";
    return ErrorOf([&] { CompileModel(files); });
  };
  EXPECT_THAT(error("", "void start(inout Cow cow) { cow.milk = stats.milk; }"),
              StartsWith("rules.glsl:2: 'start' reads stats, which only a step pass can"));
  EXPECT_THAT(error(", gap = {}, ages = { column = 'age', over = 'cows' }",
                    "float stat_gap(Cow cow) { return cow.milk - stats.milk; }"),
              StartsWith("rules.glsl:2: the stat 'gap' reads stats"));
  EXPECT_THAT(error("", "void step(inout Cow cow) { cow.milk = stats.mlik; }"),
              AllOf(StartsWith("rules.glsl:2"), HasSubstr("did you mean 'milk'")));
}

}  // namespace
}  // namespace throng::test
