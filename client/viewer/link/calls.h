#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "client/lib/video/picture_options.h"
#include "client/viewer/link/job.h"
#include "client/viewer/link/server.h"
#include "client/viewer/logic/opening.h"
#include "throng/v1/view.pb.h"

// The blocking calls that the viewer's jobs make. Each throws what the client library does.
namespace throng::viewer::calls {

using client::Remote;

// Simulations whose names start with this exist only to draw a thumbnail, and are not listed.
inline constexpr const char* kThumbnailPrefix = "thumbnail-";

// Returns once the server can be reached, or after about a second. Only a call that waits like this
// drives gRPC's reconnection, which otherwise takes a step every five seconds.
void AwaitServer(const Remote& remote);
Server Greet(const Remote& remote, const Destination& destination);
std::vector<v1::Simulation> List(const Remote& remote);

// A simulation and its model.
struct Described {
  v1::Simulation simulation;
  v1::Model model;
};
Described Describe(const Remote& remote, const std::string& name);

struct Started {
  v1::Simulation simulation;
  // Empty for a model's name.
  std::optional<Origin> origin;
  // One for each line.
  std::string warnings;
};
// Creates a simulation, paused. An empty name lets the server choose.
Started Start(const Remote& remote, const Opening& source, const std::string& name = {});
// Creates a lost simulation again, with the name, seed and parameters that it had.
void Restore(const Remote& remote, const Described& lost, const std::optional<Origin>& origin);
void Delete(const Remote& remote, const std::string& name);

void Play(const Remote& remote, const std::string& name, std::optional<double> rate = {});
void Pause(const Remote& remote, const std::string& name);
void Step(const Remote& remote, const std::string& name, uint64_t steps);
void Mutate(const Remote& remote, const std::string& name);
void ApplyPreset(const Remote& remote, const std::string& name, const std::string& preset);

struct Agent {
  std::string kind;
  uint32_t id = 0;
  std::map<std::string, double> values;
  // In pixels of the view. NaN if it is behind the camera.
  double x = 0;
  double y = 0;
};
Agent GetAgent(const Remote& remote, const std::string& name, const v1::View& view,
               const std::string& kind, uint32_t id);
// The one, of any kind, that the view shows nearest to (x, y).
Agent PickAgent(const Remote& remote, const std::string& name, const v1::View& view, double x,
                double y);

// Each file appears whole or not at all.
void SaveScene(const Remote& remote, const std::string& name,
               const std::optional<v1::Camera>& camera, const std::string& path);
void SaveCheckpoint(const Remote& remote, const std::string& name, const std::string& path);
void SaveRecording(const Remote& remote, const std::string& name, const std::string& path);
void SaveAgents(const Remote& remote, const std::string& name, const std::string& kind,
                const std::string& path);
void SaveLinks(const Remote& remote, const std::string& name, const std::string& links,
               const std::string& path);
void SavePicture(const Remote& remote, const std::string& name, const v1::View& view,
                 const client::PictureOptions& options, const std::string& path);

// Runs a preset for a while in a simulation of its own. `develop` gets a PNG file now and then,
// each better than the last, and returns whether to go on. Returns whether it got far enough for
// the last picture to be typical.
bool Preview(const Remote& remote, const v1::Model& model, const std::string& preset,
             const v1::View& view, std::chrono::seconds patience,
             const std::function<bool(const std::string& png)>& develop);

}  // namespace throng::viewer::calls
