// The example evacuation: its walkers against theory, and their whole paths against the walls.

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "tests/server/harness.h"

namespace throng::test {
namespace {

// 12 by 6 metres, at 8 texels to the metre.
struct Building {
  static constexpr int kColumns = 96;
  static constexpr int kRows = 48;

  static int TexelAt(double x, double y) {
    return static_cast<int>(8 * y) * kColumns + static_cast<int>(8 * x);
  }

  // Agents written before the first step start afresh, on the grids that were written before them.
  Sim With(const Table& people, const std::string& params) const {
    Sim sim("evacuation", "width=12 height=6 " + params, {.machine = &FastMachine()});
    sim.WriteGrid("walls", walls).WriteGrid("exits", exits).WriteAgents(people);
    return sim;
  }

  std::vector<float> walls = std::vector<float>(std::size_t{kColumns} * kRows);
  std::vector<float> exits = walls;
};

// The exit is the last column.
Building OpenHall() {
  Building hall;
  for (int y = 0; y < Building::kRows; ++y) hall.exits[(y + 1) * Building::kColumns - 1] = 1;
  return hall;
}

// Its walls are one texel thick: one with a narrow door, and a diagonal that seals off a corner.
Building Warren() {
  Building warren = OpenHall();
  for (int y = 0; y < Building::kRows; ++y) {
    if (y < 30 || y > 32) warren.walls[y * Building::kColumns + 50] = 1;
    if (y <= 24) warren.walls[y * Building::kColumns + 24 - y] = 1;
  }
  return warren;
}

int StepsToEmpty(Sim& sim) {
  int steps = 0;
  for (; steps < 1000 && sim.Stats().at("inside") > 0; ++steps) sim.Step();
  return steps;
}

// From rest, x(t) = v0 (t - reaction (1 - exp(-t / reaction))).
TEST(Evacuation, ALoneWalkerTakesTheTimeOfTheory) {
  Sim sim = OpenHall().With({{"x", {1}}, {"y", {3}}, {"pace", {1}}}, "noise=0");
  EXPECT_NEAR(0.05 * StepsToEmpty(sim), (11.875 - 1) / 1.34 + 0.5, 0.1);
}

TEST(Evacuation, ALoneWalkerGoesByTheDoor) {
  Sim sim = Warren().With({{"x", {4}}, {"y", {1}}, {"pace", {1}}}, "noise=0");
  const double shortest = std::hypot(6.25 - 4, 3.75 - 1) + 11.875 - 6.25;
  EXPECT_THAT(0.05 * StepsToEmpty(sim),
              testing::AllOf(testing::Gt(shortest / 1.34), testing::Lt(shortest / 1.34 + 2)));
}

using Places = std::map<double, std::array<double, 2>>;

Places PlacesById(const Table& people) {
  Places places;
  for (std::size_t row = 0; row < people.at("id").size(); ++row) {
    places[people.at("id")[row]] = {people.at("x")[row], people.at("y")[row]};
  }
  return places;
}

// Those whose straight move touches a wall.
int Trespassers(const Building& building, const Places& before, const Places& after) {
  return static_cast<int>(std::ranges::count_if(after, [&](const auto& person) {
    const auto [from_x, from_y] = before.at(person.first);
    const auto [to_x, to_y] = person.second;
    for (int i = 0; i <= 20; ++i) {
      const int texel =
          Building::TexelAt(std::lerp(from_x, to_x, i / 20.0), std::lerp(from_y, to_y, i / 20.0));
      if (building.walls.at(texel) > 0) return true;
    }
    return false;
  }));
}

TEST(Evacuation, NobodyCrossesAWallAndAllWhoCanGetOut) {
  const Building warren = Warren();
  for (const char* params : {"", "speed=5 dt=0.1 reaction=0.1 noise=1 repulsion=20 radius=0.4"}) {
    SCOPED_TRACE(params);
    Sim sim = warren.With({{"pace", std::vector(200, 1.0)}}, params);
    Places places = PlacesById(sim.Agents());
    const auto sealed_in = [&] {
      return std::ranges::count_if(places, [](const auto& person) {
        return std::floor(8 * person.second[0]) + std::floor(8 * person.second[1]) < 24;
      });
    };
    const auto trapped = sealed_in();
    ASSERT_GT(trapped, 0);
    for (int step = 0; step < 4000 && std::ssize(places) > trapped; ++step) {
      const Places before = std::exchange(places, PlacesById(sim.Step().Agents()));
      ASSERT_EQ(Trespassers(warren, before, places), 0) << "at step " << step;
    }
    EXPECT_EQ(sealed_in(), trapped);
    EXPECT_EQ(sim.Stats().at("inside"), trapped);
    EXPECT_EQ(sim.Stats().at("trapped"), trapped);
  }
}

TEST(Evacuation, EverybodyStartsOnTheFloorHoweverLittleThereIs) {
  Building rock;
  std::ranges::fill(rock.walls, 1.0F);
  rock.walls[1234] = 0;
  for (const auto& [id, place] :
       PlacesById(rock.With({{"pace", std::vector(100, 1.0)}}, "").Agents())) {
    ASSERT_EQ(Building::TexelAt(place[0], place[1]), 1234);
  }
}

TEST(Evacuation, ItsOwnPlanTrapsNobody) {
  EXPECT_EQ(Sim("evacuation", "agents=20000", {.machine = &FastMachine()}).Stats().at("trapped"),
            0);
}

}  // namespace
}  // namespace throng::test
