#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "server/base/error.h"

namespace throng::formats {

// A scene that lists this many in place still fits into a PNG.
inline constexpr std::size_t kMostPoints = 10'000;

inline void CheckPointCount(std::size_t count, const std::string& file_name) {
  if (count <= kMostPoints) return;
  throw Error(Error::Code::kTooLarge,
              "{} has {} points, and the limit is {}; use a picture for more", file_name, count,
              kMostPoints);
}

// The points of one file, such as the towns that become food.
struct PointList {
  struct Entry {
    // x and y, or longitude and latitude.
    std::array<double, 2> place{};
    std::string name;
    // 0 if it is from no file.
    std::size_t line = 0;
  };

  std::vector<Entry> entries;
  bool in_degrees = false;
  std::vector<std::string> warnings;
};

}  // namespace throng::formats
