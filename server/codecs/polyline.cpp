// The method of Ramer, and of Douglas and Peucker: keep the point that is farthest from the chord,
// and do the same on either side of it.

#include "server/codecs/polyline.h"

#include <algorithm>
#include <cstddef>

namespace throng::stream {
namespace {

// The time can grow with the square of the points, as for an orbit, so long lines go in stretches.
constexpr std::size_t kLongestStretch = 512;

double SquaredDistance(const PagePoint& point, const PagePoint& from, const PagePoint& to) {
  const double dx = to[0] - from[0];
  const double dy = to[1] - from[1];
  const double x = point[0] - from[0];
  const double y = point[1] - from[1];
  const double length = dx * dx + dy * dy;
  const double t = length > 0 ? std::clamp((x * dx + y * dy) / length, 0.0, 1.0) : 0;
  return (x - t * dx) * (x - t * dx) + (y - t * dy) * (y - t * dy);
}

// Adds those after `first`, up to and with `last`.
void KeepPoints(const Polyline& line, std::size_t first, std::size_t last, double tolerance,
                Polyline& kept) {
  std::size_t farthest = first;
  double most = tolerance * tolerance;
  for (std::size_t i = first + 1; i < last; ++i) {
    if (const double distance = SquaredDistance(line[i], line[first], line[last]);
        distance > most) {
      most = distance;
      farthest = i;
    }
  }
  if (farthest == first) return kept.push_back(line[last]);
  KeepPoints(line, first, farthest, tolerance, kept);
  KeepPoints(line, farthest, last, tolerance, kept);
}

}  // namespace

Polyline Simplified(const Polyline& line, double tolerance) {
  Polyline kept = {line.front()};
  for (std::size_t first = 0; first + 1 < line.size(); first += kLongestStretch) {
    KeepPoints(line, first, std::min(first + kLongestStretch, line.size() - 1), tolerance, kept);
  }
  return kept;
}

}  // namespace throng::stream
