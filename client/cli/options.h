#pragma once

// What the command line asks for, checked and typed.

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "client/gateway/settings.h"
#include "client/lib/calls/simulation_source.h"
#include "client/lib/video/picture_options.h"

namespace throng::cli {

inline constexpr double kDefaultFramesPerSecond = 30;
// The steps of a run that only its condition ends.
inline constexpr std::uint64_t kEndless = std::numeric_limits<std::uint64_t>::max();

// The limits of the API's RenderImageRequest.
inline constexpr double kLeastDpi = 1;
inline constexpr double kMostDpi = 100'000;

struct Size {
  // The limit of the API's RenderImage.
  static constexpr std::uint32_t kLongestSide = 16384;

  bool IsValid() const {
    return width >= 1 && width <= kLongestSide && height >= 1 && height <= kLongestSide;
  }

  std::uint32_t width = 0;
  std::uint32_t height = 0;
};

struct PngFacts {
  Size size;
  std::uint32_t bits = 8;
  bool transparent = false;
  std::optional<double> dpi;
};

struct ViewOptions {
  bool IsGiven() const {
    return size || !centre.empty() || zoom || yaw || pitch || roll || follow || picture.shutter ||
           picture.transparent || picture.bits || picture.dpi || opaque;
  }

  std::optional<Size> size;
  std::vector<double> centre;
  std::optional<double> zoom;
  std::optional<double> yaw;
  std::optional<double> pitch;
  std::optional<double> roll;
  std::optional<std::string> follow;
  client::PictureOptions picture;
  bool opaque = false;
  // Of a source that is a PNG, for what the user leaves open.
  std::optional<PngFacts> source_png;
};

struct DescribeOptions {
  std::string location;
  bool markdown = false;
};

struct CreateOptions {
  std::string name;
  client::Source source;
};

struct NewOptions {
  std::string folder;
  // Empty for the small flock.
  std::string from;
};

struct CheckOptions {
  client::Source source;
  std::uint64_t steps = 20;
};

struct DevOptions {
  client::Source source;
  std::string name;
  bool reset = false;
  bool unchecked = false;
  bool no_viewer = false;
};

// For the commands that need only a simulation's name.
struct NameOptions {
  std::string name;
};

struct SetOptions {
  std::string name;
  client::Assignments assignments;
  std::string preset;
  bool reset = false;
};

struct StepOptions {
  std::string name;
  std::optional<std::uint64_t> steps;
  // Empty for no condition.
  std::string until;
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

struct NetworkOptions {
  std::string name;
  std::optional<double> threshold;
  std::optional<std::string> graphml;
  std::optional<std::string> svg;
};

// A simulation, and a file to write.
struct FileOptions {
  std::string name;
  std::string path;
};

struct AgentsOptions : FileOptions {
  std::optional<std::string> kind;
};

struct LinksOptions : FileOptions {
  std::optional<std::string> link_set;
};

struct SaveOptions : FileOptions {};

struct ImageOptions {
  FileOptions file;
  ViewOptions view;
};

struct InputOptions {
  std::string name;
  // The input's name, and the file's path.
  std::pair<std::string, std::string> input;
  client::ReadingOptions reading;
};

// What `run` and `replay` share.
struct OutputOptions {
  std::optional<std::string> agents_out;
  std::optional<std::string> stats_out;
  std::optional<std::string> trajectory_out;
  std::optional<std::string> kind;
  std::optional<std::string> links_out;
  std::optional<std::string> link_set;
  std::optional<std::string> video;
  double frames_per_second = kDefaultFramesPerSecond;
  bool loop = false;
  std::optional<std::uint64_t> every;
  std::optional<std::uint64_t> skip;
  std::optional<std::string> image;
  ViewOptions view;
  std::optional<std::string> save;
  std::optional<double> lease_seconds;
};

struct RunOptions {
  client::Source source;
  std::optional<std::uint64_t> steps;
  // Empty for no condition.
  std::string until;
  OutputOptions outputs;
};

struct ReplayOptions {
  std::string path;
  client::ReadingOptions reading;
  OutputOptions outputs;
};

struct WebOptions {
  // In place of --server.
  std::optional<std::string> server;
  gateway::Settings settings;
};

struct BenchOptions {
  // Each is MODEL or MODEL/NAME. None selects all.
  std::vector<std::string> selectors;
  std::optional<std::uint64_t> steps;
  client::Assignments assignments;
  bool check_only = false;
  // Each benchmark is then done as an ensemble of so many seeds.
  std::optional<std::uint64_t> ensemble;
  // Stats are streamed while it is timed: every so many steps, or for 0 as a viewer gets them.
  std::optional<std::uint64_t> stats_every;
  std::optional<std::string> out;
  // Two reports, or none.
  std::vector<std::string> compare;
};

}  // namespace throng::cli
