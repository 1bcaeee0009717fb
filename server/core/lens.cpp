#include "server/core/lens.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string_view>

#include "server/base/error.h"

namespace throng::engine {
namespace {

constexpr double kLargestSide = 8192;
constexpr double kDefaultPixels = 1280 * 720;

// The default direction shows three faces of a cube.
constexpr double kDefaultYaw = 30;
constexpr double kDefaultPitch = 22;
// Half the angle that the picture's shorter side spans in 3D.
constexpr double kHalfFieldOfView = 18;

double Radians(double degrees) { return degrees * std::numbers::pi / 180; }

void CheckRange(std::string_view name, double value, double least, double most) {
  if (!(value >= least && value <= most)) {
    throw Invalid("{} must be from {} to {}, not {}", name, least, most, value);
  }
}

Lens::Vector Narrowed(double x, double y, double z) {
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
}

}  // namespace

v1::View Resolved(v1::View view, const World& world) {
  if (view.width() == 0 && view.height() == 0) {
    const double shape = world.dimensions == 2 ? world.size[0] / world.size[1] : 16.0 / 9;
    const auto side = [](double ratio) {
      return std::lround(std::clamp(std::sqrt(kDefaultPixels * ratio), 64.0, 4096.0));
    };
    view.set_width(side(shape));
    view.set_height(side(1 / shape));
  }
  CheckRange("the picture's width", view.width(), 1, kLargestSide);
  CheckRange("the picture's height", view.height(), 1, kLargestSide);
  CheckRange("frame_rate", view.frame_rate(), 0, 240);
  CheckRange("quality", view.quality(), 0, 100);

  v1::Camera& camera = *view.mutable_camera();
  if (camera.zoom() == 0) camera.set_zoom(1);
  CheckRange("zoom", camera.zoom(), 0.01, 10'000);
  CheckRange("yaw", camera.yaw(), -1e6, 1e6);
  CheckRange("pitch", camera.pitch(), -1e6, 1e6);
  if (world.dimensions == 2 && (camera.yaw() != 0 || camera.pitch() != 0)) {
    throw Invalid("yaw and pitch are for 3D models, and this one is 2D");
  }
  camera.set_pitch(std::clamp(camera.pitch(), -90 - kDefaultPitch, 90 - kDefaultPitch));
  if (camera.centre().empty()) {
    for (int i = 0; i < world.dimensions; ++i) {
      camera.add_centre(camera.follow().empty() ? world.origin[i] + world.size[i] / 2 : 0);
    }
  }
  if (camera.centre_size() != world.dimensions) {
    throw Invalid("centre must have {} coordinates for this model, not {}", world.dimensions,
                  camera.centre_size());
  }
  for (const double coordinate : camera.centre()) CheckRange("centre", coordinate, -1e12, 1e12);
  return view;
}

Lens LensFor(const v1::View& resolved, const World& world) {
  const v1::Camera& camera = resolved.camera();
  Lens lens{.zoom = static_cast<float>(camera.zoom()),
            .size = {resolved.width(), resolved.height()}};
  std::ranges::copy(camera.centre(), lens.centre.begin());
  const auto width = static_cast<float>(resolved.width());
  const auto height = static_cast<float>(resolved.height());
  if (world.dimensions == 2) {
    lens.units_per_pixel = std::max(world.size[0] / width, world.size[1] / height) / lens.zoom;
    return lens;
  }

  // y is up. The eye orbits the centre, at zoom 1 just far enough to see the ball around the world.
  const double yaw = Radians(kDefaultYaw + camera.yaw());
  const double pitch = Radians(kDefaultPitch + camera.pitch());
  lens.right = Narrowed(std::cos(yaw), 0, -std::sin(yaw));
  lens.down =
      Narrowed(std::sin(pitch) * std::sin(yaw), -std::cos(pitch), std::sin(pitch) * std::cos(yaw));
  lens.forward = Narrowed(-std::cos(pitch) * std::sin(yaw), -std::sin(pitch),
                          -std::cos(pitch) * std::cos(yaw));
  const double radius = std::hypot(world.size[0], world.size[1], world.size[2]) / 2;
  lens.distance = static_cast<float>(radius / std::sin(Radians(kHalfFieldOfView)) / lens.zoom);
  lens.units_per_pixel = static_cast<float>(2 * std::tan(Radians(kHalfFieldOfView)) *
                                            lens.distance / std::min(width, height));
  return lens;
}

}  // namespace throng::engine
