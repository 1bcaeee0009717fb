#include "client/cli/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "client/lib/periodic_task.h"

namespace throng::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kRefreshPause(250);
constexpr const char* kEraseLine = "\r\033[K";

void Show(const std::string& label, std::uint64_t done, std::uint64_t steps, Clock::duration took) {
  std::string line = fmt::format("{}{}: {} of {} steps", kEraseLine, label, done, steps);
  if (done > 0) {
    const double rate = static_cast<double>(done) / std::chrono::duration<double>(took).count();
    line += fmt::format(", {:.1f} steps/s, {:.0f} s left", rate,
                        static_cast<double>(steps - done) / rate);
  }
  std::fputs(line.c_str(), stderr);
}

}  // namespace

Progress::Progress(const Remote& remote, const std::string& simulation, std::uint64_t steps,
                   const std::string& label) {
  if (isatty(STDERR_FILENO) == 0) return;
  const auto request = Named<v1::GetSimulationRequest>(simulation);
  const std::uint64_t first = remote.Call(&Stub::GetSimulation, request).simulation().step();
  const Clock::time_point start = Clock::now();
  poller_ = client::RepeatEvery(kRefreshPause, [=, &remote](const std::stop_token& stop) {
    client::CallContext context(stop);
    v1::GetSimulationResponse response;
    if (!remote.connection().stub().GetSimulation(&context, request, &response).ok()) return;
    const std::uint64_t step = std::max(response.simulation().step(), first);
    Show(label, std::min(step - first, steps), steps, Clock::now() - start);
  });
}

Progress::~Progress() {
  if (!poller_.joinable()) return;
  poller_.request_stop();
  poller_.join();
  std::fputs(kEraseLine, stderr);
}

}  // namespace throng::cli
