#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "tests/server/harness.h"

// Set-ups and readings that the tests of Floxels share.
namespace throng::test::floxels {

inline constexpr std::uint32_t kWallRight = 1;
inline constexpr std::uint32_t kWallBelow = 2;

enum Mode : std::uint8_t { kFree, kFlying, kStored, kWaiting };

struct Maze {
  explicit Maze(const Sim& sim, const std::string& grid = "walls")
      : width(static_cast<int>(sim.Describe().world_size(0))),
        walls(sim.Grid<std::uint32_t>(grid)) {}

  int tiles() const { return static_cast<int>(walls.size()); }
  int TileAt(double x, double y) const { return static_cast<int>(y) * width + static_cast<int>(x); }

  // The tiles beside this one with no wall in between.
  std::vector<int> Exits(int tile) const {
    std::vector<int> exits;
    if (tile % width > 0 && !(walls[tile - 1] & kWallRight)) exits.push_back(tile - 1);
    if (tile % width < width - 1 && !(walls[tile] & kWallRight)) exits.push_back(tile + 1);
    if (tile >= width && !(walls[tile - width] & kWallBelow)) exits.push_back(tile - width);
    if (tile + width < tiles() && !(walls[tile] & kWallBelow)) exits.push_back(tile + width);
    return exits;
  }

  bool Leads(int from, int to) const { return from == to || std::ranges::count(Exits(from), to); }

  int width;
  std::vector<std::uint32_t> walls;
};

// Floxels on a sunflower spiral.
struct Huddle {
  double x = 0;
  double y = 0;
  int team = 0;
  int count = 1;
  int score = 50;
  double radius = 0;
};

inline Table AgentsIn(const std::vector<Huddle>& huddles) {
  constexpr double kGoldenAngle = 2.399963;
  Table agents;
  for (const Huddle& huddle : huddles) {
    for (int i = 0; i < huddle.count; ++i) {
      const double distance = huddle.radius * std::sqrt((i + 0.5) / huddle.count);
      agents["x"].push_back(huddle.x + distance * std::cos(kGoldenAngle * i));
      agents["y"].push_back(huddle.y + distance * std::sin(kGoldenAngle * i));
      agents["team"].push_back(huddle.team);
      agents["score"].push_back(huddle.score);
    }
  }
  return agents;
}

// A room of 8x4 tiles in which no rebels rise. Every tile has the same wall bits.
inline Sim Room(const std::vector<Huddle>& huddles, const std::string& params = "",
                std::uint32_t walls = 0) {
  Sim sim("floxels", "width=8 height=4 rebels=0 " + params, {.machine = &FastMachine()});
  sim.WriteGrid("walls", std::vector(32, std::bit_cast<float>(walls)));
  sim.WriteAgents(AgentsIn(huddles));
  return sim;
}

inline Sim Classic(const std::string& params = "", std::uint64_t seed = 0) {
  return Sim("floxels", params, {.preset = "classic", .seed = seed, .machine = &FastMachine()});
}

}  // namespace throng::test::floxels
