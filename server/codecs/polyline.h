#pragma once

#include <array>
#include <vector>

namespace throng::stream {

// In pixels, from the top left corner of the page.
using PagePoint = std::array<double, 2>;
using Polyline = std::vector<PagePoint>;

// Some of its points, with both ends, which make a line that is nowhere farther than `tolerance`
// from it. It must not be empty.
Polyline Simplified(const Polyline& line, double tolerance);

}  // namespace throng::stream
