#include "client/cli/progress.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdio>

#include "client/cli/options.h"
#include "client/cli/terminal.h"
#include "client/lib/calls/periodic_task.h"
#include "client/lib/os/terminal.h"

namespace throng::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kRefreshPause(250);
constexpr int kBarWidth = 16;

std::string FormatDuration(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", seconds);
  if (seconds < 6000) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

std::string DescribeProgress(std::uint64_t done, std::uint64_t steps, Clock::duration took) {
  const double rate = static_cast<double>(done) / std::chrono::duration<double>(took).count();
  if (steps == kEndless) return fmt::format("{} steps, {:.1f} steps/s", done, rate);
  const double share = steps == 0 ? 1 : static_cast<double>(done) / static_cast<double>(steps);
  const std::string bar(static_cast<std::size_t>(share * kBarWidth), '#');
  std::string line = fmt::format("[{:-<{}}] {} of {} steps", bar, kBarWidth, done, steps);
  if (done > 0) {
    line += fmt::format(", {:.1f} steps/s, {} left", rate,
                        FormatDuration(static_cast<double>(steps - done) / rate));
  }
  return line;
}

void Show(const std::string& line) {
  // A line that wrapped could not be erased.
  const std::size_t width = client::os::TerminalWidth().value_or(80);
  std::fputs((kEraseLine + line.substr(0, width - 1)).c_str(), stderr);
}

// A replayed reset takes the step number back, so the scene's own countdown comes first.
std::uint64_t StepsBetween(const v1::Simulation& first, const v1::Simulation& now) {
  if (now.steps_left() > 0 && now.steps_left() <= first.steps_left()) {
    return first.steps_left() - now.steps_left();
  }
  return std::max(std::max(now.step(), first.step()) - first.step(), first.steps_left());
}

}  // namespace

Progress::Progress(const Remote& remote, const std::string& simulation, std::uint64_t steps,
                   const std::string& label) {
  if (!client::os::IsAtTerminal()) return;
  const auto request = Named<v1::GetSimulationRequest>(simulation);
  const v1::Simulation first = remote.Call(&Stub::GetSimulation, request).simulation();
  const Clock::time_point start = Clock::now();
  poller_ = client::RepeatEvery(kRefreshPause, [=, &remote](const std::stop_token& stop) {
    client::CallContext context(stop);
    v1::GetSimulationResponse response;
    if (!remote.connection().stub().GetSimulation(&context, request, &response).ok()) return;
    const std::uint64_t done = std::min(StepsBetween(first, response.simulation()), steps);
    Show(fmt::format("{} {}", label, DescribeProgress(done, steps, Clock::now() - start)));
  });
}

Progress::~Progress() {
  if (!poller_.joinable()) return;
  poller_.request_stop();
  poller_.join();
  std::fputs(kEraseLine, stderr);
}

}  // namespace throng::cli
