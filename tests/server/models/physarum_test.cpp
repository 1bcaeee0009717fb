// Physarum's kernels against plain CPU versions of the rules in docs/models/physarum.md.

#include <algorithm>
#include <numeric>
#include <random>

#include "tests/server/reference.h"

namespace throng::test {
namespace {

using Rgb = std::array<double, 3>;

struct Map {
  static Map Random(int width, int height, bool wraps, float highest) {
    Map map{width, height, wraps, std::vector<float>(4 * width * height)};
    std::mt19937 random(1);
    for (std::size_t i = 0; i < map.values.size(); ++i) {
      if (i % 4 != 3) map.values[i] = std::uniform_real_distribution<float>(0, highest)(random);
    }
    return map;
  }

  int Confined(int i, int size) const {
    while (i < 0 || i >= size) {
      if (wraps) {
        i += i < 0 ? size : -size;
      } else {
        i = (i < 0 ? 0 : 2 * size) - 1 - i;
      }
    }
    return i;
  }

  double At(int x, int y, int species) const {
    return values[4 * (Confined(y, height) * width + Confined(x, width)) + species];
  }

  std::string Params() const {
    return fmt::format("width={} height={} boundary={} ", width, height,
                       wraps ? "wrap" : "reflect");
  }

  int width;
  int height;
  bool wraps;
  std::vector<float> values;
};

struct Mover {
  Vec position;
  double heading;
};

// With the values of `classic`, respawn 0.1, and the pointer held at (30, 20).
Mover Move(Mover agent, int s, const std::array<double, 4>& u, const Map& map) {
  constexpr Rgb kAngle = {22.5, 45, 30};
  constexpr Rgb kDistance = {30, 10, 20};
  constexpr Rgb kTurn = {0.2, 0.4, 0.3};
  constexpr Rgb kSpeed = {2.5, 2, 2.2};
  constexpr std::array<Rgb, 3> kAttraction = {{{1, 1, -1}, {-1, 1, 1}, {1, -1, 1}}};
  const auto sense = [&](int side) {
    const Vec at =
        agent.position + std::polar(kDistance[s], agent.heading + side * kAngle[s] * kTau / 360);
    double sum = 0;
    for (int other = 0; other < 3; ++other) {
      sum += kAttraction[s][other] * map.At(std::floor(at.real()), std::floor(at.imag()), other);
    }
    return sum;
  };
  const double ahead = sense(0);
  const auto [least, most] = std::minmax({sense(-1), sense(1)});
  if (ahead < most) {
    agent.heading += kTurn[s] * (ahead <= least ? 2 * u[0] - 1 : sense(1) == most ? u[0] : -u[0]);
  }

  const Vec world(map.width, map.height);
  const Vec offset =
      map.wraps ? Offset(agent.position, {30, 20}, world) : Vec(30, 20) - agent.position;
  if (const double d = std::abs(offset); d >= 5 && d <= 250) {
    agent.heading += 0.15 * (1 - d / 250) * std::remainder(std::arg(offset) - agent.heading, kTau);
  }

  agent.position += std::polar(kSpeed[s], agent.heading);
  const auto outside = [](double x, double size) { return x < 0 || x >= size; };
  if (const double x = agent.position.real(); !map.wraps && outside(x, map.width)) {
    agent.position.real((x < 0 ? 0 : 2 * map.width) - x);
    agent.heading = kTau / 2 - agent.heading;
  }
  if (const double y = agent.position.imag(); !map.wraps && outside(y, map.height)) {
    agent.position.imag((y < 0 ? 0 : 2 * map.height) - y);
    agent.heading = -agent.heading;
  }
  if (u[1] < 0.1) agent.position = {u[2] * map.width, u[3] * map.height};
  return agent;
}

TEST(Physarum, AgentsMoveAsOnTheCpu) {
  for (const bool wraps : {true, false}) {
    const Map map = Map::Random(331, 47, wraps, 3);
    Sim sim("physarum", map.Params() + "agents=3001 respawn=0.1",
            {.preset = "classic", .seed = 5, .start_step = 64});
    const Table before = sim.WriteGrid("trail", map.values).Agents();
    const Table after = sim.Point("attract", 30, 20).Step().Agents();
    int different = 0;
    for (std::size_t i = 0; i < 3001; ++i) {
      const Mover expected = Move({PositionOf(before, i), before.at("heading")[i]},
                                  static_cast<int>(before.at("species")[i]), Draw(5, 64, i), map);
      different += std::abs(Offset(expected.position, PositionOf(after, i), Vec(331, 47))) > 1e-3 ||
                   std::abs(std::remainder(expected.heading - after.at("heading")[i], kTau)) > 1e-4;
    }
    // In single precision a sensor that is on the edge of a texel may read the next one.
    EXPECT_LE(different, 2) << "wraps: " << wraps;
  }
}

void ExpectTrailAsOnTheCpu(const Map& map, int radius) {
  SCOPED_TRACE(fmt::format("{} radius {}", map.Params(), radius));
  Sim sim("physarum",
          map.Params() + fmt::format("blur_radius={} ", radius) +
              "agents=257 diffusion=0.7 decay=0.1 deposit=0.3 evaporation=0.05 trail_max=1");
  const Table agents = sim.WriteGrid("trail", map.values).Step().Agents();
  std::vector<int> counts(map.values.size());
  for (std::size_t i = 0; i < 257; ++i) {
    const auto whole = [&](const char* column) { return static_cast<int>(agents.at(column)[i]); };
    ++counts.at(4 * (whole("y") * map.width + whole("x")) + whole("species"));
  }
  const std::vector<float> trail = sim.Grid("trail");
  for (int i = 0; i < std::ssize(trail); ++i) {
    const int x = i / 4 % map.width;
    const int y = i / 4 / map.width;
    double box = 0;
    for (int dy = -radius; dy <= radius; ++dy) {
      for (int dx = -radius; dx <= radius; ++dx) box += map.At(x + dx, y + dy, i % 4);
    }
    const double mixed = std::lerp(map.values[i], box / std::pow(2 * radius + 1, 2), 0.7);
    ASSERT_NEAR(trail[i], std::clamp(0.9 * mixed + 0.3 * counts[i] - 0.05, 0.0, 1.0), 1e-5)
        << x << ", " << y;
  }
}

TEST(Physarum, TrailSettlesAsOnTheCpu) {
  for (const auto& [width, height] : {std::pair(67, 35), {33, 129}, {5, 3}, {1, 1}}) {
    for (const int radius : {1, 2, 10}) {
      ExpectTrailAsOnTheCpu(Map::Random(width, height, true, 1), radius);
      ExpectTrailAsOnTheCpu(Map::Random(width, height, false, 1), radius);
    }
  }
}

TEST(Physarum, TheWideBlurOfAGpuGivesTheSameBits) {
  const std::string params = "agents=3000 width=300 height=70 blur_radius=10";
  Sim ours("physarum", params, {.machine = &MachineWith(1)});
  Sim gpu_kernels("physarum", params, {.machine = &MachineWith(8, true)});
  EXPECT_EQ(ours.Step(5).Hash(), gpu_kernels.Step(5).Hash());
}

// total(n) = agents deposit (1 - (1 - decay)^n) / decay
TEST(Physarum, TrailTotalFollowsItsLaw) {
  for (const auto& [agents, size] : {std::pair(1, "width=7 height=9"),
                                     {1001, "width=101 height=63 blur_radius=4"},
                                     {4099, "width=128 height=64"}}) {
    Sim sim("physarum",
            fmt::format("agents={} {} evaporation=0 trail_max=10000 deposit=0.25 decay=0.1", agents,
                        size));
    EXPECT_EQ(sim.Stats()["trail_total"], 0);
    EXPECT_EQ(sim.Step().Stats()["trail_total"], agents * 0.25);
    EXPECT_NEAR(sim.Step(9).Stats()["trail_total"] / (agents * 2.5), 1 - std::pow(0.9, 10), 1e-5);
    EXPECT_NEAR(sim.Step(140).Stats()["trail_total"] / (agents * 2.5), 1, 1e-5);
  }
}

TEST(Physarum, SmallEvaporationStillWearsDownAHighTrail) {
  Sim sim("physarum", "agents=1 width=4 height=4 deposit=0 decay=0 evaporation=0.001");
  EXPECT_NEAR(sim.WriteGrid("trail", std::vector(64, 6.0F)).Step(100).Grid("trail")[0], 5.9, 1e-3);
}

TEST(Physarum, CountersDoNotSpillIntoEachOther) {
  // Around the 1024 at which a counter wraps, with carries that run through one and two others.
  const std::vector<std::array<int, 3>> crowds = {
      {0, 70'000, 0}, {1023, 1023, 1023}, {1024, 1023, 1023}, {1024, 0, 2048}, {5000, 3071, 9000}};
  Table agents;
  std::vector<float> expected;
  for (int x = 0; x < std::ssize(crowds); ++x) {
    for (int s = 0; s < 3; ++s) {
      for (const auto& [column, value] : {std::pair("species", 1.0 * s), {"x", 3 * x + 0.6}}) {
        agents[column].insert(agents[column].end(), crowds[x][s], value);
      }
      expected.push_back(static_cast<float>(crowds[x][s]) / 8);
    }
  }
  agents["heading"].resize(agents["x"].size(), 0);
  // With no trail to follow they walk straight on, into the next texel and then along it.
  Sim sim("physarum",
          "width=15 height=1 speed=0.5 attraction=0 respawn=0 deposit=0.125 decay=1 evaporation=0 "
          "trail_max=10000");
  sim.WriteAgents(agents);
  for (int step = 1; step <= 2; ++step) {
    const std::vector<float> trail = sim.Step().Grid("trail");
    for (int i = 0; i < std::ssize(expected); ++i) {
      EXPECT_EQ(trail[4 * (i / 3 * 3 + 1) + i % 3], expected[i]) << step << ", " << i;
    }
    EXPECT_EQ(sim.Stats()["trail_total"], static_cast<double>(agents["x"].size()) / 8);
  }
}

TEST(Physarum, StartsInTheShapeAskedFor) {
  // The least and greatest distance from the middle, and the mean of its square.
  for (const auto& [shape, inner, outer, mean_square] :
       {std::tuple("uniform", 0.0, 112.0, (200.0 * 200 + 100 * 100) / 12),
        {"disc", 0, 40, 800},
        {"ring", 36, 40, 1448}}) {
    const Table agents =
        Sim("physarum", fmt::format("agents=9000 width=200 height=100 start_shape={}", shape))
            .Agents();
    double sum = 0;
    for (std::size_t i = 0; i < 9000; ++i) {
      const double distance = std::abs(PositionOf(agents, i) - Vec(100, 50));
      ASSERT_TRUE(distance > inner - 1e-3 && distance < outer + 1e-3) << shape << ": " << distance;
      sum += distance * distance;
    }
    EXPECT_NEAR(sum / 9000 / mean_square, 1, 0.03) << shape;
    for (const double s : {0, 1, 2})
      EXPECT_NEAR(std::ranges::count(agents.at("species"), s), 3000, 180);
  }
}

// A trail that rises evenly has one normal, and the spline and the bloom's mean reproduce it
// exactly.
Rgb Shade(const Rgb& trail, Vec slope, double bloom) {
  constexpr std::array<Rgb, 3> kColours = {{{255, 0, 128}, {0, 255, 200}, {255, 200, 0}}};
  constexpr Rgb kBackground = {5, 2, 15};
  const auto unit = [](double x, double y, double z) {
    const double length = std::hypot(x, y, z);
    return Rgb{x / length, y / length, z / length};
  };
  const auto dot = [](const Rgb& a, const Rgb& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  const auto smooth = [](double low, double high, double x) {
    const double t = std::clamp((x - low) / (high - low), 0.0, 1.0);
    return t * t * (3 - 2 * t);
  };
  const auto tone_map = [](Rgb c, double exposure) {
    const double m = std::ranges::max(c);
    for (double& channel : c) channel *= (1 - std::exp(-exposure * m)) / m;
    return c;
  };
  const Rgb normal = unit(-5 * slope.real(), -5 * slope.imag(), 1);
  const Rgb light = unit(-0.5, -0.5, 0.5);
  const double glint = 2 * std::pow(dot(normal, unit(light[0], light[1], light[2] + 1)), 40) *
                       smooth(0.02, 0.15, dot(trail, {1, 1, 1}) / 3);
  Rgb pigment{};
  for (int i = 0; i < 3; ++i)
    pigment[i] = dot(trail, {kColours[0][i], kColours[1][i], kColours[2][i]}) / 255;
  Rgb colour{};
  for (int i = 0; i < 3; ++i) {
    const double halo =
        0.3 * tone_map(pigment, 0.4)[i] * smooth(0.2, 1.5, std::ranges::max(pigment));
    colour[i] = kBackground[i] / 255 +
                pigment[i] * (0.3 + 0.7 * std::max(dot(normal, light), 0.0)) + bloom * halo + glint;
  }
  return tone_map(colour, 1.2);
}

TEST(Physarum, ShadesAsOnTheCpu) {
  for (const auto& [slope, bloom] :
       {std::pair(Vec(0.05, 0.02), 0.0), {Vec(-0.04, 0.03), 0.0}, {Vec(0, 0), 1.5}}) {
    std::vector<float> values;
    const auto trail_at = [slope = slope](int x, int y) {
      return Rgb{1.5 + 3 * (slope.real() * (x - 4) + slope.imag() * (y - 4)), 0.2, 0.5};
    };
    for (int i = 0; i < 81; ++i) {
      for (const double value : trail_at(i % 9, i / 9)) values.push_back(static_cast<float>(value));
      values.push_back(0);
    }
    Sim sim("physarum", fmt::format("agents=1 width=9 height=9 bloom={}", bloom));
    const Pixels picture = sim.WriteGrid("trail", values).Draw(9, 9);
    for (const auto& [x, y] : {std::pair(4, 4), {2, 6}}) {
      const Rgb expected = Shade(trail_at(x, y), slope, bloom);
      for (int i = 0; i < 3; ++i) EXPECT_NEAR(picture.at(x, y)[i], 255 * expected[i], 1.0) << slope;
    }
  }
}

TEST(Physarum, BloomFallsOffAsAGaussian) {
  // A bright line, seen beyond its own reach and so dimly that the tone map is linear.
  std::vector<float> values(4 * 81 * 81);
  for (int y = 0; y < 81; ++y) values[4 * (y * 81 + 40)] = 10;
  Sim sim("physarum",
          "agents=1 width=81 height=81 bloom=5 bloom_radius=3 exposure=1 background=#000000");
  const Pixels picture = sim.WriteGrid("trail", values).Draw(81, 81);
  for (const int distance : {2, 4, 7}) {
    const double halo = 5 * 0.3 * (1 - std::exp(-4)) * std::exp(-distance * distance / 18.0) /
                        (3 * std::sqrt(kTau));
    EXPECT_NEAR(picture.at(40 + distance, 40)[0], 255 * (1 - std::exp(-halo)), 1.0) << distance;
  }
}

TEST(Physarum, LooksTheSameAtAnySize) {
  Sim sim("physarum", "agents=4000 width=144 height=96");
  const Pixels small = sim.Step(80).Draw(48, 32);
  const Pixels large = sim.Draw(288, 192);
  double error = 0;
  for (int i = 0; i < 48 * 32; ++i) {
    double mean = 0;
    for (int j = 0; j < 36; ++j) mean += large.at(i % 48 * 6 + j % 6, i / 48 * 6 + j / 6)[1] / 36.0;
    error += std::abs(mean - small.at(i % 48, i / 48)[1]) / (48 * 32);
  }
  EXPECT_LT(error, 2);
}

}  // namespace
}  // namespace throng::test
