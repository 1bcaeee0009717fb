#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "throng/v1/scene.pb.h"

namespace throng::formats {

// A scene that lists this many in place still fits into a PNG.
inline constexpr std::size_t kMostPoints = 10'000;

// Throws Error if there are more than that.
void CheckPointCount(std::size_t count, const std::string& file_name);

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

// Reads a table or a TSPLIB file. The result has at least one point. Throws Error with the line,
// which is an AdvisedError if another reading would do.
PointList ReadPoints(std::string bytes, const std::string& file_name, const v1::Reading& reading);

}  // namespace throng::formats
