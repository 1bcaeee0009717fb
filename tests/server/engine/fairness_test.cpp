// No outcome may favour an id.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tests/server/engine/sample_model.h"

namespace throng::test {
namespace {

// Each count of a fair draw lies within 4.5 standard deviations of its mean.
void ExpectEven(const std::vector<double>& counts) {
  const double draws = std::accumulate(counts.begin(), counts.end(), 0.0);
  const double chance = 1 / static_cast<double>(counts.size());
  ASSERT_GT(draws * chance, 20);
  EXPECT_THAT(counts, testing::Each(testing::DoubleNear(
                          draws * chance, 4.5 * std::sqrt(draws * chance * (1 - chance)))));
}

std::vector<double> Counts(const Sim& sim) {
  const auto counts = sim.TableValues<std::uint32_t>("counts");
  return {counts.begin(), counts.end()};
}

std::shared_ptr<const engine::Program> CompilePickers(int counts, const std::string& outcome) {
  return CompileModel(SampleModel(
      fmt::format(R"(step = [{{ function = "pick", primitive = "nearest", count = "few" }}]
        parameters.few = {{ type = "int", default = 1, min = 1, max = 1 }}
        fields.position = {{ type = "vec2" }}
        tables.counts = {{ type = "uint", size = {} }})",
                  counts),
      fmt::format("void pick(inout Agent a) {{ for_each_nearest(other, ANY_DISTANCE) "
                  "atomicAdd(counts[{}], 1u); }}",
                  outcome),
      "{ size = [40, 40], boundary = 'wrap' }"));
}

TEST(Fairness, TiesOnALargeLatticeGoEachWayAlike) {
  Table lattice;
  for (int y = 0; y < 40; ++y) {
    for (int x = 0; x < 40; ++x) {
      lattice["x"].push_back(x);
      lattice["y"].push_back(y);
    }
  }
  Sim sim(CompilePickers(
              4, "int(other.offset.x == 0.0) * 2 + int(other.offset.x + other.offset.y > 0.0)"),
          "");
  ExpectEven(Counts(sim.WriteAgents(lattice).Step(20)));
}

TEST(Fairness, EachOfAPileIsPickedAsOften) {
  for (const int pile : {5, 1000}) {
    Sim sim(CompilePickers(5, "5u * other.id / agent_count"), "");
    sim.WriteAgents({{"x", std::vector<double>(pile, 3)}, {"y", std::vector<double>(pile, 4)}});
    ExpectEven(Counts(sim.Step(pile == 5 ? 1000 : 20)));
  }
}

TEST(Fairness, EachParentHasTheSameChanceOfTheLastPlace) {
  Sim sim(CompileModel(SampleModel(R"(capacity = 8
    step = [{ function = "breed" }, { function = "cull" }]
    fields.parent = { type = "uint" }
    tables.counts = { type = "uint", size = 7 })",
                                   R"(
    void breed(inout Agent a) { a.parent = a.id; spawn(a); }
    void cull(inout Agent a) { if (a.id >= 7u) { atomicAdd(counts[a.parent], 1u); die(); } })")),
          "agents=7");
  const std::vector<double> counts = Counts(sim.Step(700));
  EXPECT_EQ(std::accumulate(counts.begin(), counts.end(), 0.0), 700);
  ExpectEven(counts);
}

// Of the sheep in each cell, only the one that eats gains energy.
TEST(Fairness, EachSheepOfACellEatsAsOften) {
  constexpr int kCells = 900;
  constexpr int kSheep = 3;
  Table sheep;
  for (int i = 0; i < kCells * kSheep; ++i) {
    const int row = i / kSheep / 30;
    sheep["x"].push_back(i / kSheep % 30 + 0.5);
    sheep["y"].push_back(row + 0.5);
    sheep["energy"].push_back(5);
  }
  Sim sim("predators", "width=30 height=30 speed=0 fertility=0 wolves=0");
  sim.WriteAgents(sheep).WriteGrid("grass", std::vector<float>(kCells, 1)).Step();
  const std::vector<double> energy = sim.Agents().at("energy");
  std::vector<double> meals(kSheep);
  for (std::size_t i = 0; i < energy.size(); ++i) meals[i % kSheep] += energy[i] > 5 ? 1 : 0;
  EXPECT_EQ(std::accumulate(meals.begin(), meals.end(), 0.0), kCells);
  ExpectEven(meals);
}

}  // namespace
}  // namespace throng::test
