// Floxels left to themselves: the maze, the fields, the fights and the gangs.

#include <set>

#include "tests/server/models/floxels_scenes.h"

namespace throng::test::floxels {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::Ge;
using testing::Le;

constexpr const char* kStill = "mobility=0 jostle=0";

// Returns the number of open edges.
int ExpectConnectedWithoutDeadEnds(const Maze& maze) {
  std::set<int> reached = {0};
  int exits = 0;
  for (std::vector<int> frontier = {0}; !frontier.empty();) {
    const std::vector<int> next = maze.Exits(frontier.back());
    EXPECT_GE(next.size(), 2) << "a dead end at tile " << frontier.back();
    frontier.pop_back();
    exits += static_cast<int>(next.size());
    for (const int tile : next) {
      if (reached.insert(tile).second) frontier.push_back(tile);
    }
  }
  EXPECT_EQ(reached.size(), maze.tiles());
  return exits / 2;
}

double MeanX(const Table& agents, int team) {
  double sum = 0;
  for (std::size_t i = 0; i < agents.at("x").size(); ++i) {
    if (agents.at("team")[i] == team) sum += agents.at("x")[i];
  }
  return sum / static_cast<double>(std::ranges::count(agents.at("team"), team));
}

TEST(FloxelsMaze, ClassicOnesHaveAFewLoopsAndTwoFifthsOfTheirEdgesWalled) {
  constexpr int kSeeds = 30;
  double open_edges = 0;
  for (int seed = 0; seed < kSeeds; ++seed) {
    open_edges += ExpectConnectedWithoutDeadEnds(Maze(Classic("", seed)));
  }
  open_edges /= kSeeds;
  // A spanning tree takes 95 of the 172 inner edges, and each further one closes a loop.
  EXPECT_THAT(open_edges - 95, AllOf(Ge(6), Le(11)));
  EXPECT_NEAR(1 - open_edges / 172, 0.4, 0.02);
}

TEST(FloxelsMaze, AnySizeIsConnectedWithoutDeadEnds) {
  for (const char* size : {"width=2 height=2", "width=2 height=131", "width=25 height=17",
                           "width=512 height=3", "width=160 height=90"}) {
    SCOPED_TRACE(size);
    ExpectConnectedWithoutDeadEnds(Maze(Classic(size)));
  }
}

TEST(Floxels, NoneCrossesAWallOrLeavesOrGetsLostIn5000Steps) {
  Sim sim = Classic("width=4 height=3 agents=160 truce=0 rebels=0.45");
  Table before = sim.Agents();
  std::map<double, double> total_of_round;
  for (int step = 0; step < 5000; ++step) {
    Table after = sim.Step().Agents();
    const Maze maze(sim);
    ASSERT_THAT(after["x"], Each(AllOf(Ge(0), testing::Lt(4))));
    ASSERT_THAT(after["y"], Each(AllOf(Ge(0), testing::Lt(3))));
    for (std::size_t i = 0; i < after["x"].size(); ++i) {
      const int turn = maze.TileAt(after["x"][i], before["y"][i]);
      ASSERT_TRUE(maze.Leads(maze.TileAt(before["x"][i], before["y"][i]), turn) &&
                  maze.Leads(turn, maze.TileAt(after["x"][i], after["y"][i])))
          << "floxel " << i << " in step " << step;
    }
    auto stats = sim.Stats();
    const double total = stats["population.0"] + stats["population.1"];
    ASSERT_EQ(total_of_round.try_emplace(stats["round"], total).first->second, total);
    before = std::move(after);
  }
  EXPECT_GT(total_of_round.size(), 3) << "left alone, it goes on to new rounds";
}

// Another implementation of these rules gave 13 to 14 floxels per occupied square tile, speeds of
// 0.15 to 0.3 and 4 to 12 gangs, after 5 to 8 seconds.
TEST(Floxels, OneTeamSettlesIntoSlowGangsAwayFromTheWalls) {
  constexpr int kSeeds = 4;
  std::map<std::string, double> mean;
  for (int seed = 0; seed < kSeeds; ++seed) {
    Sim sim = Classic("", seed);
    sim.Step(120);
    for (int second = 5; second <= 8; ++second) {
      for (const auto& [name, value] : sim.Step(30).Stats()) mean[name] += value / (4 * kSeeds);
    }
    const Maze maze(sim);
    Table agents = sim.Agents();
    int on_walls = 0;
    for (std::size_t i = 0; i < 500; ++i) {
      const double x = agents["x"][i];
      const double y = agents["y"][i];
      for (const double nudge : {-0.03, 0.03}) {
        on_walls += !maze.Leads(maze.TileAt(x, y), maze.TileAt(x + nudge, y)) ||
                    !maze.Leads(maze.TileAt(x, y), maze.TileAt(x, y + nudge));
      }
    }
    EXPECT_LE(on_walls, 5) << "seed " << seed;
  }
  for (const char* name : {"density", "mean_speed", "gangs.0"}) {
    RecordProperty(name, std::to_string(mean[name]));
  }
  EXPECT_EQ(mean["population.0"], 500);
  EXPECT_NEAR(mean["density"], 13.5, 1.5);
  EXPECT_THAT(mean["mean_speed"], AllOf(Ge(0.15), Le(0.45)));
  EXPECT_THAT(mean["gangs.0"], AllOf(Ge(3), Le(12)));
  EXPECT_LT(mean["residual"], 0.02);
}

// Each team starts in the middle of the room, where it would stay if it were alone.
TEST(Floxels, HuntersCloseOnPreyAndPreyFlee) {
  const Huddle hunters = {.x = 4, .y = 2, .team = 0, .count = 40, .radius = 0.8};
  const Huddle prey = {.x = 4, .y = 2, .team = 1, .count = 20, .radius = 0.5};
  for (const double side : {-1, 1}) {
    Huddle distant_prey = prey;
    Huddle distant_hunters = hunters;
    distant_prey.x = distant_hunters.x = 4 + 3 * side;
    EXPECT_GT(side * (MeanX(Room({hunters, distant_prey}).Step(10).Agents(), 0) - 4), 0.2);
    EXPECT_LT(side * (MeanX(Room({distant_hunters, prey}).Step(10).Agents(), 1) - 4), -0.05);
  }
}

TEST(Floxels, PreyTurnHunterOnceTheyAreMostOfTheCrowd) {
  const auto x_of = [](int team, double x0, double x1) {
    const Huddle few = {.x = x0, .y = 2, .team = 0, .count = 6, .radius = 0.3};
    const Huddle many = {.x = x1, .y = 2, .team = 1, .count = 120, .radius = 0.9};
    return MeanX(Room({few, many}).Step(10).Agents(), team);
  };
  EXPECT_GT(x_of(1, 7, 4), 4.02);
  EXPECT_LT(x_of(0, 4, 7), 3.98);
}

TEST(Floxels, ChargesFollowTheBalanceOfPowerAndTheScore) {
  struct Case {
    int minority, majority, score;
    double bait, threat;
  };
  for (const Case& expected : {
           Case{200, 300, 6, -8.3, 10},
           Case{50, 300, 6, -(8.3 + 80 * 0.25), 10},
           Case{1, 300, 6, -(8.3 + 80 * 0.99 * 0.99), 5},
           Case{200, 300, 3, -8.3 * 3.5, 10 * 0.5},
           Case{170, 30, 6, -8.3 * (1 - 1.3 * 0.5), 10 * (1 - 6 * 0.5)},
           Case{970, 30, 3, -8.3 * (1 - 1.3 * 0.9) * 0.5, 10 * (1 - 6 * 0.9) * 3.5},
       }) {
    SCOPED_TRACE(expected.minority);
    Sim sim = Room({{.team = 0, .count = expected.majority, .score = expected.score},
                    {.x = 1, .team = 1, .count = expected.minority, .score = expected.score}});
    const auto charges = sim.Step().Grid<std::int32_t>("charges");
    const auto each = [&](int cell, int field, int count) {
      return charges[2 * cell + field] / 256.0 / count;
    };
    EXPECT_EQ(each(0, 0, expected.majority), 3);
    EXPECT_NEAR(each(0, 1, expected.majority), expected.threat, 0.01);
    EXPECT_NEAR(each(16, 0, expected.minority), expected.bait, 0.01);
  }
}

TEST(FloxelsFight, TheHighestScoreConvertsEveryEnemyInItsCell) {
  Sim sim = Room({{.x = 2.5, .y = 2.5, .team = 0, .count = 3, .score = 40},
                  {.x = 2.5, .y = 2.5, .team = 1, .score = 41},
                  {.x = 6.5, .y = 2.5, .team = 0}},
                 kStill);
  Table agents = sim.Step().Agents();
  EXPECT_THAT(agents["team"], ElementsAre(1, 1, 1, 1, 0));
  EXPECT_THAT(agents["daze"], ElementsAre(6, 6, 6, 0, 0));
  // From 0, they have taken one step towards their gang's score.
  EXPECT_THAT(agents["score"], ElementsAre(1, 1, 1, 40, 49));
  // Each of the three warns its former team, and the fourth is bait as ever.
  const double bait = 8.3 + 80 * 0.96 * 0.96;
  const double z = (0.8 - 0.7) / 0.3;
  EXPECT_NEAR(sim.Step().Grid<std::int32_t>("charges")[std::size_t{2} * (40 * 128 + 40)] / 256.0,
              3 * 50 - bait * (1 - 1.3 * z), 0.01);
}

TEST(FloxelsFight, TheDazedNeitherAttackNorFall) {
  for (const std::vector<double>& daze : {std::vector{6.0, 0.0}, std::vector{0.0, 6.0}}) {
    const std::vector<Huddle> pair = {{.x = 2.5, .y = 2.5, .team = 0, .score = 90},
                                      {.x = 2.5, .y = 2.5, .team = 1, .score = 10}};
    Table agents = AgentsIn(pair);
    agents["daze"] = daze;
    Sim sim = Room(pair, kStill);
    EXPECT_THAT(sim.WriteAgents(agents).Step(6).Agents()["team"], ElementsAre(0, 1));
    EXPECT_THAT(sim.Step().Agents()["team"], ElementsAre(0, 0));
  }
}

TEST(FloxelsFight, ReachesOverATilesEdgeButNeverThroughAWall) {
  for (const auto& [x, y] : {std::pair{2.01, 1.99}, std::pair{1.99, 2.01}, std::pair{2.01, 2.01}}) {
    const std::vector<Huddle> huddles = {{.x = 1.99, .y = 1.99, .team = 0, .score = 100},
                                         {.x = x, .y = y, .team = 1, .score = 0},
                                         {.x = 7, .y = 3, .team = 1}};
    EXPECT_EQ(Room(huddles, kStill).Step(20).Agents()["team"][1], 0);
    EXPECT_EQ(Room(huddles, kStill, kWallRight | kWallBelow).Step(60).Agents()["team"][1], 1);
  }
}

TEST(FloxelsFight, ALargerGangConvertsASmallerOneOfEitherTeam) {
  for (const int larger : {0, 1}) {
    Sim sim = Room({{.x = 3, .y = 2, .team = larger, .count = 160, .score = 0, .radius = 1.2},
                    {.x = 6.5, .y = 2, .team = 1 - larger, .count = 30, .score = 0, .radius = 0.5}},
                   kStill);
    sim.Step(60).Set("mobility=3 jostle=0.02");
    for (int step = 0; step < 900 && sim.Stats()["round"] == 1; step += 10) sim.Step(10);
    EXPECT_EQ(sim.Stats()["round"], 2);
    EXPECT_EQ(sim.Stats()["level"], 1 + larger);
  }
}

TEST(FloxelsGangs, JoinAcrossCornersButNotThroughWallsAndSetTheScore) {
  // The first two are in blocks that touch at a corner, with a tile's edge between them.
  const std::vector<Huddle> huddles = {{.x = 1.75, .y = 1.25, .count = 30},
                                       {.x = 2.25, .y = 1.75, .count = 170},
                                       {.x = 6.25, .y = 1.25, .count = 900}};
  const auto score_for = [](double size) {
    return std::round(std::min(100.0, 100 * std::pow(std::log(size) / std::log(800), 2)));
  };
  for (const bool walled : {false, true}) {
    Sim sim = Room(huddles, kStill, walled ? kWallRight : 0);
    EXPECT_EQ(sim.Step(5).Agents()["score"][0], walled ? 45 : 55);
    const std::vector<double> scores = sim.Step(50).Agents()["score"];
    EXPECT_EQ(scores[0], score_for(walled ? 30 : 200));
    EXPECT_EQ(scores[30], score_for(walled ? 170 : 200));
    EXPECT_EQ(scores[200], 100);
    EXPECT_EQ(sim.Stats()["gangs.0"], walled ? 3 : 2);
    EXPECT_EQ(sim.Stats()["gangs.1"], 0);
  }
}

}  // namespace
}  // namespace throng::test::floxels
