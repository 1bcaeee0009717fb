#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "server/core/world.h"

namespace throng::engine {

// Marks points in a grid that lies over the world.
class PointMarker {
 public:
  using Point = std::array<float, 2>;
  using Texel = std::array<int, 2>;

  PointMarker(const World& world, std::uint32_t width, std::uint32_t height)
      : world_(world), sides_{static_cast<int>(width), static_cast<int>(height)} {}

  // Marks the texel of each point, and those whose middles are within the radius of it.
  void Discs(const std::vector<Point>& points, double radius, std::span<float> texels) const;
  // The same, but discs stop a texel short of each other, so that each is a patch of its own.
  void DiscsApart(const std::vector<Point>& points, double radius, std::span<float> texels) const;
  // The texel from which DiscsApart grows each disc: the point's own, or the next if another seat
  // is too near. Points that find no room share a seat.
  std::vector<Texel> Seats(const std::vector<Point>& points) const;

 private:
  Texel TexelOf(const Point& point, double offset = 0) const;
  double Distance(const Point& point, const Texel& texel) const;
  bool Contains(const Texel& texel) const;
  std::size_t Index(const Texel& texel) const;
  // Whether `holds` for the index of the texel or of one that touches it, over any wrapping edge.
  template <typename Predicate>
  bool AnyAround(const Texel& texel, Predicate holds) const;

  World world_;
  Texel sides_;
};

}  // namespace throng::engine
