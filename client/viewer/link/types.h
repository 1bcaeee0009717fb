#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "throng/v1/model.pb.h"
#include "throng/v1/simulation.pb.h"

namespace throng::client {
class Remote;
struct Picture;
}  // namespace throng::client

// What the rest of the viewer knows of its link, without the weight of gRPC's headers.
namespace throng::viewer {

// Where to connect, as the user gave it.
struct Destination {
  bool is_private() const { return address.empty(); }
  std::string title() const { return is_private() ? "the private server" : address; }

  // HOST:PORT, tls://HOST:PORT or ssh://USER@HOST. Empty for a private server.
  std::string address;
  std::string token;
  std::string ca_file;
};

// A server that has answered.
struct Server {
  Destination destination;
  v1::ServerInfo info;
  bool watch_only = false;
  std::vector<v1::Model> models;
};

// Something to show, as a command line gives it.
struct Opening {
  bool has_overrides() const { return !preset.empty() || seed || !assignments.empty(); }

  // A model's name, or the path of a scene, a picture, a checkpoint, a recording or a model's
  // folder. On connecting it may also be a simulation's name, or empty for whatever there is.
  std::string name;
  std::string preset;
  std::optional<uint64_t> seed;
  // Parameter keys, with their values as typed.
  std::vector<std::pair<std::string, std::string>> assignments;
};

// A simulation and its model.
struct Described {
  v1::Simulation simulation;
  v1::Model model;
};

// The file or folder that a simulation was opened from.
struct Origin {
  // With an absolute path.
  Opening source;
  // Whether it is a .throng file, whose start cannot be altered.
  bool saved_state = false;
  // The simulation as it was then.
  v1::Simulation opened;
  // The parameters that its keyframes move, by name.
  std::set<std::string> animated;
};

// Jobs in one lane run in order, and never wait for those in another.
enum class Lane {
  kControl,
  // Small questions that come often.
  kQuery,
  // Files, and whatever else takes long.
  kBulk,
  // Work that the user is not waiting for.
  kIdle,
};

struct Failure {
  enum class Kind { kOther, kBadInput, kBadToken, kCutShort, kNoServerProgram };

  // Sorts out what a job threw.
  static Failure Of(const std::exception& error);

  Kind kind = Kind::kOther;
  // One line, fit to show to a user.
  std::string reason;
};

// Simulations whose names start with this exist only to draw a thumbnail, and are not listed.
inline constexpr const char* kThumbnailPrefix = "thumbnail-";

}  // namespace throng::viewer
