#include "server/core/lens.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <string_view>

#include "server/base/error.h"

namespace throng::engine {
namespace {

// Each copy of a world costs as much as the first. The second limit is for a world or a picture so
// thin that even zoom 1 shows more.
constexpr double kMostWorldsAcross = 8;
constexpr double kMostWorldsInStrip = 32;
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

// At zoom 1.
float UnitsPerPixel(const v1::View& resolved, const World& world) {
  return std::max(world.size[0] / static_cast<float>(resolved.width()),
                  world.size[1] / static_cast<float>(resolved.height()));
}

// y is up. The eye orbits the centre, at zoom 1 just far enough to see the ball around the world.
void Orbit(const v1::Camera& camera, const World& world, Lens& lens) {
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
                                            lens.distance / std::ranges::min(lens.size));
}

void Roll(double degrees, Lens& lens) {
  const double cosine = std::cos(Radians(degrees));
  const double sine = std::sin(Radians(degrees));
  for (std::size_t i = 0; i < lens.right.size(); ++i) {
    const double right = lens.right[i];
    lens.right[i] = static_cast<float>(cosine * right - sine * lens.down[i]);
    lens.down[i] = static_cast<float>(sine * right + cosine * lens.down[i]);
  }
}

}  // namespace

v1::View Resolved(v1::View view, const World& world, std::uint32_t largest_side) {
  if (view.width() == 0 && view.height() == 0) {
    const double shape = world.dimensions == 2 ? world.size[0] / world.size[1] : 16.0 / 9;
    const auto side = [](double ratio) {
      return std::lround(std::clamp(std::sqrt(kDefaultPixels * ratio), 64.0, 4096.0));
    };
    view.set_width(side(shape));
    view.set_height(side(1 / shape));
  }
  CheckRange("the picture's width", view.width(), 1, largest_side);
  CheckRange("the picture's height", view.height(), 1, largest_side);
  CheckRange("frame_rate", view.frame_rate(), 0, 240);
  CheckRange("quality", view.quality(), 0, 100);

  v1::Camera& camera = *view.mutable_camera();
  if (camera.zoom() == 0) camera.set_zoom(1);
  CheckRange("zoom", camera.zoom(), 0.01, 10'000);
  CheckRange("yaw", camera.yaw(), -1e6, 1e6);
  CheckRange("pitch", camera.pitch(), -1e6, 1e6);
  CheckRange("roll", camera.roll(), -1e6, 1e6);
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

bool Repeat(v1::View& resolved, const World& world) {
  if (world.dimensions != 2 || world.boundary != Boundary::kWrap) return false;
  Lens lens;
  Roll(resolved.camera().roll(), lens);
  // At zoom 1.
  double worlds = 0;
  for (int axis = 0; axis < 2; ++axis) {
    const double pixels = 1.0 * resolved.width() * std::abs(lens.right[axis]) +
                          1.0 * resolved.height() * std::abs(lens.down[axis]);
    worlds = std::max(worlds, pixels * UnitsPerPixel(resolved, world) / world.size[axis]);
  }
  const double zoom = std::max(resolved.camera().zoom(), std::min(worlds / kMostWorldsAcross, 1.0));
  if (worlds / zoom > kMostWorldsInStrip) return false;
  resolved.mutable_camera()->set_zoom(zoom);
  return true;
}

Lens LensFor(const v1::View& resolved, const World& world, bool repeats) {
  const v1::Camera& camera = resolved.camera();
  Lens lens{.zoom = static_cast<float>(camera.zoom()),
            .size = {resolved.width(), resolved.height()},
            .end = {resolved.width(), resolved.height()},
            .repeats = repeats ? 1U : 0U};
  for (int axis = 0; axis < world.dimensions; ++axis) {
    // Far from the world, a float would be too coarse.
    const double laps =
        repeats ? std::floor((camera.centre(axis) - world.origin[axis]) / world.size[axis]) : 0;
    lens.centre[axis] = static_cast<float>(camera.centre(axis) - laps * world.size[axis]);
  }
  if (world.dimensions == 2) {
    lens.units_per_pixel = UnitsPerPixel(resolved, world) / lens.zoom;
  } else {
    Orbit(camera, world, lens);
  }
  Roll(camera.roll(), lens);
  return lens;
}

// A 2D lens has no distance.
std::array<double, 2> PixelOf(const Lens& lens, const std::array<double, 3>& position) {
  const auto along = [&](const Lens::Vector& axis) {
    double sum = 0;
    for (std::size_t i = 0; i < axis.size(); ++i) sum += (position[i] - lens.centre[i]) * axis[i];
    return sum;
  };
  const double depth = lens.distance > 0 ? 1 + along(lens.forward) / lens.distance : 1;
  const double scale =
      depth > 0 ? lens.units_per_pixel * depth : std::numeric_limits<double>::quiet_NaN();
  return {along(lens.right) / scale + lens.size[0] / 2.0,
          along(lens.down) / scale + lens.size[1] / 2.0};
}

}  // namespace throng::engine
