// Floxels as a game: the ring, rounds and levels, the wall tool, and the picture.

#include "tests/server/models/floxels_scenes.h"

namespace throng::test::floxels {
namespace {

using testing::Each;
using testing::ElementsAre;

int EdgesThatDiffer(const Maze& a, const Maze& b) {
  int count = 0;
  for (int tile = 0; tile < a.tiles(); ++tile) {
    count += std::popcount((a.walls[tile] ^ b.walls[tile]) & (kWallRight | kWallBelow));
  }
  return count;
}

// Puts everyone in one team, and steps into the round that follows.
void EndRound(Sim& sim, int winners) {
  Table agents = sim.Agents();
  agents["team"][0] = 1;
  sim.WriteAgents(agents).Step();
  std::ranges::fill(agents["team"], winners);
  sim.WriteAgents(agents).Step();
}

TEST(FloxelsRing, OnlyTheFirstPressOfARoundSummons) {
  Sim sim = Classic();
  EXPECT_EQ(sim.Point("gather", 6.5, 4.5).Step().Stats()["population.1"], 100);
  EXPECT_EQ(sim.Step(25).Stats()["stored"], 100);
  // A second press, with no step in between for a release.
  EXPECT_EQ(sim.Point("").Point("gather", 1.5, 1.5).Step(5).Stats()["population.1"], 100);

  EndRound(sim.Point("").Step(), 0);
  EXPECT_EQ(sim.Point("gather", 6.5, 4.5).Step().Stats()["population.1"], 100);
}

TEST(FloxelsRing, AClickWaitsForTheWholeSquadAndThenBursts) {
  Sim sim = Classic();
  sim.Point("gather", 0.5, 0.5).Step().Point("");
  double most_stored = 0;
  for (int step = 0; step < 30; ++step) {
    most_stored = std::max(most_stored, sim.Step().Stats()["stored"]);
  }
  EXPECT_EQ(most_stored, 100);
  EXPECT_EQ(sim.Stats()["stored"], 0);
}

TEST(FloxelsRing, StoresTheTeamWithinReachAndDrawsInTheRest) {
  Sim sim = Room({{.x = 2.45, .y = 2, .team = 1},
                  {.x = 2, .y = 2.55, .team = 1},
                  {.x = 4, .y = 2, .team = 1},
                  {.x = 7.5, .y = 2, .team = 0},
                  {.x = 1.6, .y = 2, .team = 0, .score = 0}},
                 "squad=0 threat=0");
  sim.Point("gather", 2, 2);
  EXPECT_THAT(sim.Step().Agents()["mode"], ElementsAre(kStored, kFree, kFree, kFree, kFree));
  EXPECT_THAT(sim.Step(20).Agents()["mode"],
              ElementsAre(kStored, kStored, kStored, kFree, testing::_));
}

TEST(FloxelsRing, ReleasesIntoADiscWithRandomScoresAndPushesEnemiesAway) {
  for (const int count : {50, 400}) {
    const std::vector<Huddle> huddles = {{.x = 4, .y = 2, .team = 1, .count = count},
                                         {.x = 5, .y = 2, .team = 0}};
    Sim still = Room(huddles, "squad=0 mobility=0 jostle=0");
    Table agents = still.Point("gather", 4, 2).Step(2).Point("").Step().Agents();
    double farthest = 0;
    for (int i = 0; i < count; ++i) {
      farthest = std::max(farthest, std::hypot(agents["x"][i] - 4, agents["y"][i] - 2));
    }
    const double radius = 0.03 + 0.27 * std::sqrt(std::min(1.0, count / 200.0));
    EXPECT_NEAR(farthest, 0.95 * radius, 0.0501 * radius);
    const auto [least, most] = std::ranges::minmax(agents["score"]);
    EXPECT_LT(least, 15);
    EXPECT_GT(most, 85);

    Sim moving = Room(huddles, "squad=0");
    const double x = moving.Point("gather", 4, 2).Step(2).Agents()["x"].back();
    EXPECT_GT(moving.Point("").Step(2).Agents()["x"].back(), x + 0.1);
  }
}

TEST(FloxelsRing, HoldingAllSurvivorsForTwoSecondsTopsThemUp) {
  Sim sim = Room({{.x = 1, .y = 1, .team = 1, .count = 7},
                  {.x = 6, .y = 2, .team = 0, .count = 400, .radius = 1.5}},
                 "squad=0");
  sim.Point("gather", 1, 1).Step().Set("squad=100");
  EXPECT_EQ(sim.Step(59).Stats()["population.1"], 7);
  EXPECT_EQ(sim.Step().Stats()["population.1"], 100);
  EXPECT_EQ(sim.Step(100).Stats()["population.1"], 100);
}

TEST(FloxelsRounds, AWinMakesTheWinnersALargerMajorityAndALossDoesNot) {
  Sim sim = Classic();
  const auto standing = [&] {
    auto stats = sim.Stats();
    return std::array{stats["round"], stats["level"], stats["population.0"], stats["population.1"]};
  };
  EXPECT_THAT(standing(), ElementsAre(1, 1, 500, 0));
  EndRound(sim, 1);
  EXPECT_THAT(standing(), ElementsAre(2, 2, 520, 0));
  EndRound(sim, 0);
  EXPECT_THAT(standing(), ElementsAre(3, 2, 520, 0));
  EXPECT_EQ(Classic("level=26").Stats()["population.0"], 1000);
}

TEST(FloxelsRounds, TheMazeMorphsEdgeByEdgeOverASecond) {
  Sim sim = Classic();
  const Maze old(sim);
  EndRound(sim, 1);
  const Maze next(sim, "plan");
  const int flips = EdgesThatDiffer(old, next);
  ASSERT_GT(flips, 40);
  const Maze halfway(sim.Step(14));
  EXPECT_NEAR(EdgesThatDiffer(halfway, next), flips / 2.0, flips / 5.0);
  EXPECT_EQ(EdgesThatDiffer(old, halfway) + EdgesThatDiffer(halfway, next), flips);
  EXPECT_EQ(EdgesThatDiffer(Maze(sim.Step(15)), next), 0);
}

TEST(FloxelsRounds, RebelsRiseWhenTheTruceIsOver) {
  Sim sim = Classic("truce=1 mobility=0");
  EXPECT_EQ(sim.Step(29).Stats()["population.1"], 0);
  // A fifth of 500, within four standard deviations.
  EXPECT_NEAR(sim.Step().Stats()["population.1"], 100, 36);
}

TEST(FloxelsWallTool, FlipsTheNearestEdgeAndDragsOnWithTheSameAction) {
  Sim sim = Room({{.x = 0.5, .y = 0.5}});
  sim.Point("wall", 2.9, 1.5).Step(3).Point("wall", 3.1, 2.5).Step().Point("").Step();
  sim.Point("wall", 5.5, 2.05).Step().Point("").Step();
  Maze maze(sim);
  EXPECT_EQ(maze.walls[maze.TileAt(2, 1)], kWallRight);
  EXPECT_EQ(maze.walls[maze.TileAt(2, 2)], kWallRight);
  EXPECT_EQ(maze.walls[maze.TileAt(5, 1)], kWallBelow);
  EXPECT_EQ(std::ranges::count(maze.walls, 0), 29);

  for (const auto& [x, y] : {std::pair{3.0, 1.5}, {3.0, 2.5}, {5.5, 2.0}, {4.0, 0.5}, {-9, 1e9}}) {
    sim.Point("wall", x, y).Step();
  }
  EXPECT_THAT(Maze(sim).walls, Each(0));
}

TEST(FloxelsWallTool, ASealedRoomKeepsItsFloxelsAndTheSolverConverges) {
  Sim sim = Room({{.x = 2.5, .y = 1.5, .team = 1, .count = 20, .radius = 0.2},
                  {.x = 6, .y = 2, .team = 0, .count = 100, .radius = 1}});
  for (const auto& [x, y] : {std::pair{2.0, 1.5}, {3.0, 1.5}, {2.5, 1.0}, {2.5, 2.0}}) {
    sim.Point("wall", x, y).Step().Point("");
  }
  auto stats = sim.Step(200).Stats();
  EXPECT_EQ(stats["population.1"], 20);
  EXPECT_LT(stats["residual"], 0.05);
  EXPECT_LT(sim.Set("cycles=4").Step().Stats()["residual"], stats["residual"] / 100);
}

// At 100 pixels to a tile.
TEST(FloxelsPicture, ShowsFacesInTheTeamsColoursBetweenPaleWalls) {
  Sim sim = Room({{.x = 1.5, .y = 1.5, .team = 0, .score = 100},
                  {.x = 3.5, .y = 1.5, .team = 0, .score = 0},
                  {.x = 5.5, .y = 1.5, .team = 1, .score = 100}},
                 "mobility=0", kWallRight);
  const auto is_yellow = [](std::array<int, 3> rgb) { return rgb[0] > 90 && rgb[0] > 2 * rgb[2]; };
  const auto is_blue = [](std::array<int, 3> rgb) { return rgb[2] > 120 && rgb[2] > 2 * rgb[0]; };
  EXPECT_TRUE(is_yellow(sim.Draw(800, 400).at(150, 150))) << "even before a step";

  const Pixels picture = sim.Step(6).Draw(800, 400);
  EXPECT_TRUE(is_yellow(picture.at(150, 143)));
  EXPECT_TRUE(is_blue(picture.at(550, 143)));
  EXPECT_GT(picture.at(150, 143)[0], picture.at(350, 143)[0] + 40);
  EXPECT_LT(picture.at(153, 148)[0], 60) << "an eye";
  EXPECT_LT(picture.at(162, 150)[0], 60) << "the floor beside it";
  EXPECT_THAT(picture.at(200, 250), Each(testing::Gt(200)));
  EXPECT_TRUE(is_yellow(sim.Draw(120, 60).at(22, 22))) << "a dot from afar";
}

}  // namespace
}  // namespace throng::test::floxels
