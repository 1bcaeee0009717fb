// The space swarm's rules against hand computation, and its picture against geometry.

#include <algorithm>
#include <cmath>
#include <set>

#include "server/render/painter.h"
#include "tests/server/harness.h"

namespace throng::test {
namespace {

using testing::DoubleNear;
using testing::HasSubstr;
using testing::Pointwise;
using Vector = std::array<double, 3>;

Vector Along(const Vector& from, double length, const Vector& way) {
  return {from[0] + length * way[0], from[1] + length * way[1], from[2] + length * way[2]};
}
double Length(const Vector& v) { return std::hypot(v[0], v[1], v[2]); }
Vector Unit(const Vector& v) { return Along({}, 1 / Length(v), v); }

constexpr Vector kUp = {0, 1, 0};

struct Ship {
  Vector position;
  Vector heading = {0, 0, 1};
};

Sim& Place(Sim& sim, const std::vector<Ship>& ships) {
  Table table;
  for (const Ship& ship : ships) {
    for (int axis = 0; axis < 3; ++axis) {
      const std::string name(1, "xyz"[axis]);
      table[name].push_back(ship.position[axis]);
      table["d" + name].push_back(ship.heading[axis]);
    }
  }
  return sim.WriteAgents(table);
}

Vector Columns(const Table& agents, const std::string& prefix, std::size_t row = 0) {
  return {agents.at(prefix + "x")[row], agents.at(prefix + "y")[row], agents.at(prefix + "z")[row]};
}

Vector PlanetAt(const Sim& sim, std::size_t planet) {
  const std::vector<float> bodies = sim.TableValues("bodies");
  return {bodies[4 * planet], bodies[4 * planet + 1], bodies[4 * planet + 2]};
}

// Nothing moves or steers, but for what `params` turns on. Planet 0 has a radius and a weight of 1.
Sim Still(const std::string& params) {
  return Sim(
      "space",
      "speed=0 inertia=0 orbit_speed=0 cohesion=0 alignment=0 separation=0 home=0 planet_pull=0 "
      "planet_avoidance=0 sun_avoidance=0 most_planets=1 detail=16 " +
          params,
      {.preset = "classic"});
}

// A ship turns along the sum of its terms, whatever their size. So that the size shows too, a
// distant companion adds a known term, (0, 0, 1), through alignment.
void ExpectTerm(Sim sim, std::vector<Ship> ships, const Vector& term, int steps = 1) {
  for (Ship& ship : ships) ship.heading = {};
  ships.push_back({{0, 900, 0}});
  Place(sim.Set("alignment=1 inertia=1"), ships).Step(steps - 1).Set("inertia=0").Step();
  EXPECT_THAT(Columns(sim.Agents(), "d"),
              Pointwise(DoubleNear(1e-5), Unit(Along(term, 1, {0, 0, 1}))));
}

TEST(SpaceSteering, CohesionIsTowardsTheMeanOfTheNearest) {
  // The offsets (3, 0, 0), (0, -6, 0) and (0, 870, 0) have the mean (1, 288, 0).
  ExpectTerm(Still("cohesion=0.01"), {{{0, 30, 0}}, {{3, 30, 0}}, {{0, 24, 0}}}, {0.01, 2.88, 0});
}

TEST(SpaceSteering, AlignmentSumsTheHeadingsOfTheNearestWithinReach) {
  const auto heading_with = [](const std::string& params) {
    Sim sim = Still("alignment=0.1 " + params);
    Place(sim, {{{0, 30, 0}}, {{1, 30, 0}, {1, 0, 0}}, {{2, 30, 0}, kUp}, {{90, 30, 0}, kUp}});
    return Columns(sim.Step().Agents(), "d");
  };
  EXPECT_THAT(heading_with(""), Pointwise(DoubleNear(1e-6), Unit({1, 2, 0})));
  EXPECT_THAT(heading_with("neighbours=2"), Pointwise(DoubleNear(1e-6), Unit({1, 1, 0})));
  EXPECT_THAT(heading_with("max_distance=1.5"), Pointwise(DoubleNear(1e-6), Vector{1, 0, 0}));
}

TEST(SpaceSteering, SeparationFallsWithDistanceAndEndsAtItsRadius) {
  // 0.4 ((-2, 0, 0) / 4 + (0, 0.5, 0) / 0.25), and nothing from the ship 3.5 away.
  ExpectTerm(Still("separation=0.4"), {{{0, 30, 0}}, {{2, 30, 0}}, {{0, 29.5, 0}}, {{-3.5, 30, 0}}},
             {-0.2, 0.8, 0});
}

TEST(SpaceSteering, HomeIsTheNearestPointOfItsSphere) {
  ExpectTerm(Still("home=0.07"), {{{0, 18, 0}}}, {0, -0.7, 0});
  ExpectTerm(Still("home=0.07"), {{{0, 6, 0}}}, {0, 0.14, 0});
}

TEST(SpaceSteering, TheSunRepelsByTheSquareOfTheHeight) {
  ExpectTerm(Still("sun_avoidance=1"), {{{0, 6, 0}}}, {0, 6.0 / 4, 0});
}

TEST(SpaceSteering, APlanetRepelsByTheCubeOfTheHeight) {
  const Vector above = Along(PlanetAt(Still(""), 0), 3, kUp);
  ExpectTerm(Still("planet_avoidance=10"), {{above}}, {0, 10 * 3.0 / 8, 0});
}

TEST(SpaceSteering, PlanetsPullByWeightAndNeedOverHeight) {
  // After 6 steps both needs are (6 / 2)^2 = 9. Planet 1 has a radius and a weight of 1.5.
  const std::string params = "most_planets=2 planet_pull=0.3 patience=2 need_exponent=2";
  const Vector ship = Along(PlanetAt(Still(params), 0), 3, kUp);
  const Vector to_second = Along(PlanetAt(Still(params), 1), -1, ship);
  const Vector pull =
      Along({0, -0.3 * 9 / 2, 0}, 0.3 * 1.5 * 9 / (Length(to_second) - 1.5), Unit(to_second));
  ExpectTerm(Still(params), {{ship}}, pull, 7);
}

TEST(SpaceSteering, AShipFliesOnAndThenTurnsAgainstItsInertia) {
  Sim sim = Still("speed=0.06 inertia=0.97 home=0.07");
  const Table agents = Place(sim, {{{0, 20, -0.06}}}).Step().Agents();
  EXPECT_THAT(Columns(agents, ""), Pointwise(DoubleNear(1e-6), Vector{0, 20, 0}));
  EXPECT_THAT(Columns(agents, "d"), Pointwise(DoubleNear(1e-6), Unit({0, -0.03, 0.97})));
}

TEST(SpaceNeed, GrowsFourFoldWhenNeglectDoublesAndFallsWithVisits) {
  Sim sim("space", "speed=0 orbit_speed=0");
  Place(sim, {{{0, 90, 0}}});
  EXPECT_NEAR(sim.Step(135).Stats().at("need.0"), 0.25, 1e-5);
  EXPECT_NEAR(sim.Step(135).Stats().at("need.0"), 1, 1e-5);

  const double radius = sim.TableValues("bodies")[3];
  Place(sim, {{Along(PlanetAt(sim, 0), radius + 0.59, kUp)}}).Step(9);
  EXPECT_NEAR(sim.Stats().at("need.0"), 4.0 / 9, 1e-5);  // ((270 - 90) / 270)^2
  EXPECT_EQ(sim.Step(30).Stats().at("need.0"), 0);
  EXPECT_EQ(sim.Stats().at("visits.0"), 1);
  EXPECT_GT(Place(sim, {{Along(PlanetAt(sim, 0), radius + 0.61, kUp)}}).Step().Stats().at("need.0"),
            0);
}

double LeastHeight(const Sim& sim) {
  std::vector<float> bodies = sim.TableValues("bodies");
  bodies.resize(4 * static_cast<std::size_t>(sim.Stats().at("planets")));
  bodies.insert(bodies.end(), {0, 0, 0, 4});
  const Table agents = sim.Agents();
  double least = 1e9;
  for (std::size_t row = 0; row < agents.at("x").size(); ++row) {
    for (std::size_t i = 0; i < bodies.size(); i += 4) {
      const Vector offset =
          Along(Columns(agents, "", row), -1, {bodies[i], bodies[i + 1], bodies[i + 2]});
      least = std::min(least, Length(offset) - bodies[i + 3]);
    }
  }
  return least;
}

TEST(Space, NoShipIsEverInsideABody) {
  Sim sim("space",
          "agents=300 planet_avoidance=0 sun_avoidance=0 home_radius=0 patience=60 speed=0.5 "
          "inertia=0.7 orbit_speed=50");
  double least = LeastHeight(sim);
  for (int step = 0; step < 150; ++step) least = std::min(least, LeastHeight(sim.Step()));
  EXPECT_NEAR(least, 0.05, 1e-4) << "ships should have reached a surface, and stopped there";
  EXPECT_GT(LeastHeight(
                Place(sim.Set("speed=0 orbit_speed=0"), {{{0, 0, 0}}, {PlanetAt(sim, 2)}}).Step()),
            0);
}

TEST(Space, EverySeedGivesAllFourTypesOnOrbitsThatLeaveRoom) {
  std::set<double> counts;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Sim sim("space", "agents=1", {.seed = seed});
    const double count = *counts.insert(sim.Stats().at("planets")).first;
    const std::vector<float> bodies = sim.TableValues("bodies");
    std::set<float> types;
    double cleared = 4;
    for (std::size_t planet = 0; planet < static_cast<std::size_t>(count); ++planet) {
      types.insert(sim.TableValues("spins")[4 * planet + 3]);
      const double orbit = Length(PlanetAt(sim, planet));
      EXPECT_GT(orbit - bodies[4 * planet + 3], cleared + 0.1);
      cleared = orbit + bodies[4 * planet + 3];
    }
    EXPECT_EQ(types.size(), 4);
  }
  EXPECT_THAT(counts, testing::ElementsAre(6, 7, 8));
}

// The planets of `classic` that no ship visits in 6,000 steps.
std::set<int> Unvisited(const std::string& params, std::uint64_t seed) {
  Sim sim("space", params, {.preset = "classic", .seed = seed, .machine = &FastMachine()});
  std::set<int> planets = {0, 1, 2, 3, 4, 5, 6};
  for (int step = 0; step < 6000 && !planets.empty(); step += 100) {
    const auto stats = sim.Step(100).Stats();
    std::erase_if(planets,
                  [&](int planet) { return stats.at(fmt::format("visits.{}", planet)) > 0; });
    EXPECT_GT(LeastHeight(sim), 0);
  }
  return planets;
}

TEST(SpaceClassic, LonelinessBringsShipsToEveryPlanet) {
  for (std::uint64_t seed = 0; seed < 5; ++seed)
    EXPECT_THAT(Unvisited("", seed), testing::IsEmpty());
}

TEST(SpaceClassic, WithoutThePullTheOuterPlanetsWaitInVain) {
  for (int seed = 0; seed < 5; ++seed) {
    EXPECT_THAT(Unvisited("planet_pull=0", seed), testing::IsSupersetOf({4, 5, 6})) << seed;
  }
}

// From straight above.
v1::Camera Overhead(const std::string& follow = "", double zoom = 1) {
  v1::Camera camera;
  camera.set_follow(follow);
  camera.set_zoom(zoom);
  camera.set_pitch(90);
  return camera;
}

TEST(SpacePicture, AShipIsHiddenBehindAPlanetAndVisibleBeforeIt) {
  // Once traced, and once too small for that.
  for (const std::string size : {"0.65", "0.1"}) {
    Sim sim = Still("wakes=1 ship_size=" + size);
    const auto with_ship_at = [&](double height) {
      return Place(sim, {{Along(PlanetAt(sim, 0), height, kUp)}})
          .Draw(96, 96, Overhead("planet.0"));
    };
    const Pixels without = with_ship_at(500);
    EXPECT_TRUE(with_ship_at(-1.5) == without);
    EXPECT_NE(with_ship_at(1.5).at(48, 48), without.at(48, 48));
  }
}

TEST(SpacePicture, TheNearerOfTwoShipsHidesTheOther) {
  Sim sim = Still("");
  const auto middle_with = [&](const Vector& second) {
    return Place(sim, {{{30, 0, 0}}, {second, {1, 0, 0}}})
        .Draw(96, 96, Overhead("ship.0"))
        .at(48, 48);
  };
  EXPECT_EQ(middle_with({30, -0.2, 0}), middle_with({0, 500, 0}));
  EXPECT_NE(middle_with({30, 0.2, 0}), middle_with({0, 500, 0}));
}

TEST(SpacePicture, AHaloGrowsWithNeed) {
  Sim sim = Still("patience=1");
  const auto redness = [&] {
    return sim.Draw(96, 96, Overhead("planet.0", 0.5)).at(48, 48 - 26)[0];
  };
  Place(sim, {{{0, 500, 0}}});
  const int content = redness();
  sim.Step(60);
  EXPECT_GT(redness(), content + 40);
}

TEST(SpacePicture, ANewSeedIsBakedAfresh) {
  Sim sim("space", "agents=1 detail=16");
  sim.Draw(64, 36);
  v1::Command restart;
  restart.mutable_restart()->set_seed(3);
  EXPECT_TRUE(sim.Apply(restart).Draw(64, 36) ==
              Sim("space", "agents=1 detail=16", {.seed = 3}).Draw(64, 36));
}

TEST(SpacePicture, AViewStaysOnItsShipAndOutlivesIt) {
  Sim sim = Still("");
  Place(sim, {{{30, 0, 0}}, {{-20, 1, 2}}, {{0, 40, 0}}}).Step();
  engine::Painter painter;
  v1::View view;
  view.set_width(8);
  view.set_height(8);
  *view.mutable_camera() = Overhead("ship.2");
  const auto centre = [&] {
    engine::Picture picture;
    sim.Run([&](auto& commands) {
      picture = painter.Draw(sim.simulation(), view, engine::PixelFormat::kRgba, commands);
    });
    return picture.lens().centre;
  };
  EXPECT_THAT(centre(), testing::ElementsAre(0, 40, 0));
  sim.Set("agents=2");
  EXPECT_THAT(centre(), testing::ElementsAre(-20, 1, 2));
}

TEST(SpacePicture, ATargetMustExist) {
  const Sim sim = Still("");
  const auto error_for = [&](const std::string& follow) {
    return ErrorOf([&] { sim.Draw(8, 8, Overhead(follow)); });
  };
  EXPECT_THAT(error_for("plant.0"), HasSubstr("did you mean 'planet'"));
  EXPECT_THAT(error_for("sun.0"), HasSubstr("plain 'sun'"));
  for (const std::string follow : {"ship", "ship.", "ship.200", "ship.-1", "ship.1x"}) {
    EXPECT_THAT(error_for(follow), HasSubstr("from ship.0 to ship.199"));
  }
}

}  // namespace
}  // namespace throng::test
