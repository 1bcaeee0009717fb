#include "benchmarks/stream/measures.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <thread>

namespace throng::bench {

double Milliseconds(Seconds time) { return 1000 * time.count(); }

double Percentile(std::vector<double> values, double part) {
  std::ranges::sort(values);
  return values.at(std::lround(std::ceil(part * static_cast<double>(values.size()))) - 1);
}

double PerSecond(std::size_t count, Clock::time_point start) {
  return static_cast<double>(count) / Seconds(Clock::now() - start).count();
}

double FrameRate(const Viewer& viewer, Clock::time_point start) {
  return PerSecond(viewer.Since(start).size(), start);
}

Clock::time_point Settle(Viewer& viewer) {
  viewer.Await({});
  std::this_thread::sleep_for(kSettling);
  return Clock::now();
}

double Point(Viewer& viewer, std::uint64_t n) {
  v1::WatchRequest request;
  request.set_command_id(n);
  request.mutable_command()->mutable_pointer()->set_tool(n % 2 == 1 ? "attract" : "");
  const Clock::time_point sent = Clock::now();
  viewer.stream().Send(request);
  const Sighting shown = viewer.Await(sent, [&](auto& frame) { return frame.command_id() == n; });
  return Milliseconds(shown.time - sent);
}

std::vector<double> InputDelays(std::uint64_t count,
                                const std::function<double(std::uint64_t)>& point) {
  std::mt19937 random(1);
  std::vector<double> delays;
  for (std::uint64_t n = 1; n <= count; ++n) {
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 33'333));
    delays.push_back(point(n));
  }
  return delays;
}

}  // namespace throng::bench
