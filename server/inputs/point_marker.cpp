#include "server/inputs/point_marker.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <unordered_map>
#include <utility>

namespace throng::engine {
namespace {

using Texel = PointMarker::Texel;

// A texel, then the eight that touch it.
std::array<Texel, 9> Around(const Texel& texel) {
  const auto [x, y] = texel;
  return {{{x, y},
           {x + 1, y},
           {x, y + 1},
           {x - 1, y},
           {x, y - 1},
           {x + 1, y + 1},
           {x - 1, y + 1},
           {x - 1, y - 1},
           {x + 1, y - 1}}};
}

// From the top down, so that the order of a file's rows makes no difference.
std::vector<std::size_t> InOrderOfPlace(const std::vector<PointMarker::Point>& points) {
  std::vector<std::size_t> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](std::size_t i) { return std::pair(points[i][1], points[i][0]); });
  return order;
}

}  // namespace

Texel PointMarker::TexelOf(const Point& point, double offset) const {
  Texel texel{};
  for (const int axis : {0, 1}) {
    const double place = (point[axis] + offset) / world_.size[axis] * sides_[axis];
    texel[axis] = static_cast<int>(std::clamp(place, 0.0, sides_[axis] - 1.0));
  }
  return texel;
}

double PointMarker::Distance(const Point& point, const Texel& texel) const {
  const auto along = [&](int axis) {
    return (texel[axis] + 0.5) * world_.size[axis] / sides_[axis] - point[axis];
  };
  return std::hypot(along(0), along(1));
}

bool PointMarker::Contains(const Texel& texel) const {
  return texel[0] >= 0 && texel[0] < sides_[0] && texel[1] >= 0 && texel[1] < sides_[1];
}

std::size_t PointMarker::Index(const Texel& texel) const {
  return static_cast<std::size_t>(texel[1]) * sides_[0] + texel[0];
}

template <typename Predicate>
bool PointMarker::AnyAround(const Texel& texel, Predicate holds) const {
  return std::ranges::any_of(Around(texel), [&](Texel near) {
    if (world_.boundary == Boundary::kWrap) {
      for (const int axis : {0, 1}) near[axis] = (near[axis] + sides_[axis]) % sides_[axis];
    }
    return Contains(near) && holds(Index(near));
  });
}

void PointMarker::Discs(const std::vector<Point>& points, double radius,
                        std::span<float> texels) const {
  for (const Point& point : points) {
    texels[Index(TexelOf(point))] = 1;
    const Texel first = TexelOf(point, -radius);
    const Texel last = TexelOf(point, radius);
    for (int y = first[1]; y <= last[1]; ++y) {
      for (int x = first[0]; x <= last[0]; ++x) {
        if (Distance(point, {x, y}) <= radius) texels[Index({x, y})] = 1;
      }
    }
  }
}

std::vector<Texel> PointMarker::Seats(const std::vector<Point>& points) const {
  std::vector<Texel> seats(points.size());
  std::unordered_map<std::size_t, Texel> taken;
  const auto seat_near = [&](const Texel& texel) {
    std::optional<Texel> seat;
    AnyAround(texel, [&](std::size_t index) {
      if (taken.contains(index)) seat = taken.at(index);
      return seat.has_value();
    });
    return seat;
  };

  // Each point first sits on its own texel, or with the neighbour that is in the way.
  std::vector<std::size_t> crowded;
  for (const std::size_t i : InOrderOfPlace(points)) {
    const Texel own = TexelOf(points[i]);
    const std::optional<Texel> other = seat_near(own);
    seats[i] = other.value_or(own);
    taken[Index(seats[i])] = seats[i];
    if (other) crowded.push_back(i);
  }
  for (const std::size_t i : crowded) {
    auto choices = Around(TexelOf(points[i]));
    std::ranges::stable_sort(choices, {}, [&](const Texel& it) { return Distance(points[i], it); });
    const std::span<const Texel> nearest_first = choices;
    const auto free = std::ranges::find_if(
        nearest_first, [&](const Texel& texel) { return Contains(texel) && !seat_near(texel); });
    if (free != nearest_first.end()) seats[i] = taken[Index(*free)] = *free;
  }
  return seats;
}

// All discs grow by a ring in each round, so neighbours share the room between them.
void PointMarker::DiscsApart(const std::vector<Point>& points, double radius,
                             std::span<float> texels) const {
  // 1 more than the index of a point. There are at most 10,000.
  std::vector<std::uint16_t> owners(texels.size());
  std::vector<Texel> ring;
  const auto claim = [&](const Texel& texel, std::uint16_t owner) {
    if (owners[Index(texel)] != 0) return;
    owners[Index(texel)] = owner;
    texels[Index(texel)] = 1;
    ring.push_back(texel);
  };
  const std::vector<Texel> seats = Seats(points);
  for (const std::size_t i : InOrderOfPlace(points)) claim(seats[i], i + 1);
  while (!ring.empty()) {
    for (const Texel& from : std::exchange(ring, {})) {
      const std::uint16_t owner = owners[Index(from)];
      const auto is_foreign = [&](std::size_t it) {
        return owners[it] != 0 && owners[it] != owner;
      };
      for (const Texel& texel : Around(from)) {
        if (Contains(texel) && owners[Index(texel)] == 0 &&
            Distance(points[owner - 1], texel) <= radius && !AnyAround(texel, is_foreign)) {
          claim(texel, owner);
        }
      }
    }
  }
}

}  // namespace throng::engine
