#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "benchmarks/stream/rig.h"
#include "benchmarks/stream/viewer.h"

// What the desktop's cases and the browser's measure alike.
namespace throng::bench {

// Time for a new stream to find its link, before anything is counted.
inline constexpr std::chrono::seconds kSettling(2);

double Milliseconds(Seconds time);
// By nearest rank, for a part from 0 to 1.
double Percentile(std::vector<double> values, double part);
double PerSecond(std::size_t count, Clock::time_point start);
double FrameRate(const Viewer& viewer, Clock::time_point start);

// Returns when the viewer has had its time to settle.
Clock::time_point Settle(Viewer& viewer);

// A stream's nth command: presses the pointer if n is odd, or else releases it. Returns the
// milliseconds until a frame shows that.
double Point(Viewer& viewer, std::uint64_t n);
// The results of `point` from 1 to the count, each called at any moment between two frames.
std::vector<double> InputDelays(std::uint64_t count,
                                const std::function<double(std::uint64_t)>& point);

}  // namespace throng::bench
