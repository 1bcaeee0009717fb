// Agents that each have a cell to themselves.

#include <algorithm>
#include <cmath>
#include <set>

#include "tests/server/engine/chi_square.h"
#include "tests/server/engine/model_suite.h"
#include "tests/server/engine/sample_model.h"

namespace throng::test {
namespace {

using testing::HasSubstr;

model::Files Board(const std::string& size) {
  return SampleModel(R"(lattice = true
[fields]
wish = { type = "int" }
around = { type = "uint" }
seen = { type = "uint" }
beside = { type = "int" }
[parameters]
radius = { type = "int", default = 1, min = 0, max = 20 })",
                     R"(
const int ANYWHERE = -1, JUMP = -2;
#if DIMENSIONS == 2
const ivec2 ONE_ALONG_X = ivec2(1, 0);
#else
const ivec3 ONE_ALONG_X = ivec3(1, 0, 0);
#endif

void move(inout Agent agent) {
  agent.around = 0u;
  for_each_agent_around(other, agent.position, params.radius) agent.around += other.id + 1u;
  agent.seen = 0u;
  for_each_agent_around(other, agent.position, params.radius) if (++agent.seen == 2u) break;
  Agent next;
  find_agent_at(cell_under(agent.position) + ONE_ALONG_X, next);
  agent.beside = int(next.id);
  if (agent.wish == ANYWHERE) move_to_empty_cell();
  if (agent.wish == JUMP) agent.position = Point(0.5);
  if (agent.wish > 0) move_to_cell(agent.wish * ONE_ALONG_X);
})",
                     "{ size = " + size + ", boundary = 'boundary' }");
}

model::Files FlatBoard() { return Board("['width', 'height']"); }

using Lattices = ModelSuite<FlatBoard>;

std::vector<std::array<int, 3>> CellsOf(const Table& agents) {
  std::vector<std::array<int, 3>> cells(agents.at("id").size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    cells[i] = {static_cast<int>(agents.at("x")[i]), static_cast<int>(agents.at("y")[i]),
                agents.contains("z") ? static_cast<int>(agents.at("z")[i]) : 0};
  }
  return cells;
}

void ExpectSightOfAllAround(Sim sim, std::array<int, 3> size, int radius, bool wraps) {
  const Table agents = sim.Step().Agents();
  const auto cells = CellsOf(agents);
  ASSERT_EQ(std::set(cells.begin(), cells.end()).size(), cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    std::array<int, 3> next = cells[i];
    next[0] = wraps ? (next[0] + 1) % size[0] : next[0] + 1;
    double around = 0;
    double beside = -1;
    int others = 0;
    for (std::size_t j = 0; j < cells.size(); ++j) {
      int apart = 0;
      for (int axis = 0; axis < 3; ++axis) {
        const int gap = std::abs(cells[i][axis] - cells[j][axis]);
        apart = std::max(apart, wraps ? std::min(gap, size[axis] - gap) : gap);
      }
      if (i != j && apart <= radius) around += static_cast<double>(j + 1);
      others += i != j && apart <= radius ? 1 : 0;
      if (cells[j] == next) beside = static_cast<double>(j);
    }
    EXPECT_EQ(agents.at("around")[i], around);
    EXPECT_EQ(agents.at("seen")[i], std::min(others, 2));
    EXPECT_EQ(agents.at("beside")[i], beside);
  }
}

TEST_F(Lattices, ShowsEachAgentAroundOnceEvenInASmallWorld) {
  for (const bool wraps : {false, true}) {
    for (const int radius : {0, 2, 3, 20}) {
      const std::string params = fmt::format("agents=40 width=9 height=6 radius={} boundary={}",
                                             radius, wraps ? "wrap" : "reflect");
      ExpectSightOfAllAround(Sim(program, params), {9, 6, 1}, radius, wraps);
    }
  }
  ExpectSightOfAllAround(Sim(CompileModel(Board("[5, 4, 6]")), "agents=90"), {5, 4, 6}, 1, true);
}

TEST_F(Lattices, CanBeFilledAndNoMore) {
  Sim sim(program, "agents=100 width=20 height=10");
  const auto before = CellsOf(sim.Agents());
  const auto cells = CellsOf(sim.Set("agents=200").Agents());
  EXPECT_EQ(std::set(cells.begin(), cells.end()).size(), 200);
  EXPECT_TRUE(std::equal(before.begin(), before.end(), cells.begin()));
  EXPECT_THAT(ErrorOf([&] { sim.Set("agents=201"); }), HasSubstr("more than the 200 cells"));
}

// In a row of six cells, with the agents in the first ones. Gives how often each outcome came.
std::map<std::vector<double>, double> Outcomes(
    const std::shared_ptr<const engine::Program>& program, const std::vector<double>& wishes,
    int trials) {
  Table agents = {{"wish", wishes}};
  for (std::size_t i = 0; i < wishes.size(); ++i) {
    agents["x"].push_back(static_cast<double>(i) + 0.5);
    agents["y"].push_back(0.5);
  }
  Sim sim(program, "width=6 height=1");
  std::map<std::vector<double>, double> counts;
  for (int i = 0; i < trials; ++i) ++counts[sim.WriteAgents(agents).Step().Agents().at("x")];
  return counts;
}

void ExpectEachAsLikely(const std::map<std::vector<double>, double>& outcomes,
                        const std::set<std::vector<double>>& possible) {
  std::vector<double> counts;
  for (const auto& [places, count] : outcomes) {
    EXPECT_TRUE(possible.contains(places)) << testing::PrintToString(places);
    counts.push_back(count);
  }
  EXPECT_EQ(counts.size(), possible.size());
  ExpectEqualChances(counts);
}

TEST_F(Lattices, PairsMoversWithEmptyCellsInEveryWayAlike) {
  ExpectEachAsLikely(Outcomes(program, {0, -1, -1}, 180), {{0.5, 3.5, 4.5},
                                                           {0.5, 3.5, 5.5},
                                                           {0.5, 4.5, 3.5},
                                                           {0.5, 4.5, 5.5},
                                                           {0.5, 5.5, 3.5},
                                                           {0.5, 5.5, 4.5}});
}

TEST_F(Lattices, DrawsLotsForTheLastEmptyCell) {
  const std::set<std::vector<double>> one_moves = {
      {0.5, 1.5, 5.5, 3.5, 4.5}, {0.5, 1.5, 2.5, 5.5, 4.5}, {0.5, 1.5, 2.5, 3.5, 5.5}};
  ExpectEachAsLikely(Outcomes(program, {0, 0, -1, -1, -1}, 90), one_moves);
  // A cell that is held cannot be had, and one that is asked for is not among the empty ones.
  ExpectEachAsLikely(Outcomes(program, {-1, 2, 5, 5, 5}, 90), one_moves);
}

TEST_F(Lattices, RefusesTwoInOneCell) {
  Sim sim(program, "");
  EXPECT_THAT(ErrorOf([&] { sim.WriteAgents({{"x", {3.2, 7, 3.9}}, {"y", {1, 1, 1.5}}}); }),
              HasSubstr("same cell"));
  sim.WriteAgents({{"wish", {-2, -2}}});
  EXPECT_THAT(ErrorOf([&] { sim.Step(); }), testing::ContainsRegex("^rules.glsl:.*one cell"));
}

}  // namespace
}  // namespace throng::test
