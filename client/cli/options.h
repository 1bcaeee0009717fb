#pragma once

// What the command line asks for, checked and typed.

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace throng::cli {

// Parameter keys with their values as typed. The server knows the types, so it does the parsing.
using Assignments = std::vector<std::pair<std::string, std::string>>;

struct Size {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
};

// How a simulation starts.
struct SceneOptions {
  std::string source;
  std::string preset;
  std::uint64_t seed = 0;
  Assignments assignments;
  std::uint64_t start_step = 0;
  std::optional<std::string> agents_in;
};

// Zeros and the empty centre leave the choice to the server.
struct PictureOptions {
  std::optional<std::string> path;
  Size size;
  std::vector<double> centre;
  double zoom = 0;
  double yaw = 0;
  double pitch = 0;
  std::string follow;
};

struct DescribeOptions {
  std::string model;
  bool markdown = false;
};

struct CreateOptions {
  std::string name;
  SceneOptions scene;
};

// For the commands that need only a simulation's name.
struct NameOptions {
  std::string name;
};

struct SetOptions {
  std::string name;
  Assignments assignments;
  std::string preset;
  bool reset = false;
};

struct StepOptions {
  std::string name;
  std::uint64_t steps = 0;
};

struct PlayOptions {
  std::string name;
  std::optional<double> rate;
};

struct SeedOptions {
  std::string name;
  std::optional<std::uint64_t> seed;
};

struct ToolOptions {
  std::string name;
  std::string tool;
  double x = 0;
  double y = 0;
  std::uint32_t steps = 0;
  bool release = false;
};

struct StatsOptions {
  std::string name;
  bool follow = false;
};

struct ImageOptions {
  std::string name;
  PictureOptions picture;
};

struct AgentsOptions {
  std::string name;
  std::string path;
};

inline constexpr double kDefaultLeaseSeconds = 30;

struct RunOptions {
  SceneOptions scene;
  std::uint64_t steps = 0;
  std::optional<std::string> agents_out;
  std::optional<std::string> stats_out;
  std::optional<std::string> trajectory_out;
  std::optional<std::uint64_t> every;
  PictureOptions picture;
  double lease_seconds = kDefaultLeaseSeconds;
};

struct BenchOptions {
  // Each is MODEL or MODEL/NAME. None selects all.
  std::vector<std::string> selectors;
  std::optional<std::uint64_t> steps;
  Assignments assignments;
};

}  // namespace throng::cli
