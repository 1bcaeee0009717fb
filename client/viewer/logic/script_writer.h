#pragma once

#include <QSize>
#include <QString>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "client/viewer/logic/destination.h"
#include "client/viewer/logic/opening.h"
#include "client/viewer/logic/parameters.h"
#include "throng/v1/camera.pb.h"

// Turns what is on the screen into a command or a program that makes it again.
namespace throng::viewer {

// A run from the start with the present parameters, and a picture at its end.
struct Recipe {
  // Its token is never written.
  Destination server;
  // A model's name, or a path.
  std::string source;
  std::string preset;
  std::optional<uint64_t> seed;
  // Applied in this order.
  std::vector<std::pair<std::string, Value>> params;
  uint64_t steps = 0;
  std::string picture_name;
  QSize size;
  // Left out, it is the scene's.
  std::optional<v1::Camera> camera;
};

// Fills in all but the server, the size and the camera. `origin` may be null.
Recipe RecipeFor(const v1::Model& model, const v1::Simulation& simulation, const Origin* origin);

// For a POSIX shell.
QString AsCommand(const Recipe& recipe);
QString AsPython(const Recipe& recipe);

}  // namespace throng::viewer
