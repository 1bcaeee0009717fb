#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "client/lib/os/process.h"
#include "client/lib/remote.h"

namespace throng::bench {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// The simulation that is watched.
inline constexpr const char* kShown = "shown";

// A server process with one simulation on it, paused once its patterns have formed.
class Rig {
 public:
  // A server for editing accepts models, and starts with empty caches of kernels.
  enum class Use { kWatching, kEditing };

  Rig(std::string server_program, v1::Scene scene, Use use = Use::kWatching);
  ~Rig();

  const std::string& address() const { return address_; }
  // It goes straight to the server.
  const client::Remote& remote() const { return remote_; }

  // Another of the same scene, at step 0.
  void Create(const std::string& name) const;
  void Step(const std::string& name, std::uint64_t steps) const;
  // In steps per second, and at first at the model's rate.
  void Play(std::optional<double> rate = {}) const;
  void Pause() const;
  v1::Simulation Get() const;
  double Metric(const std::string& name) const;
  double ResidentMegabytes() const;

  // It saves its simulations first.
  void Stop() { process_.reset(); }
  // Returns when the server says that it listens.
  void Start();

 private:
  std::string server_program_;
  v1::Scene scene_;
  Use use_;
  std::string address_;
  std::uint16_t http_port_;
  std::filesystem::path folder_;
  std::optional<client::os::Process> process_;
  client::Remote remote_;
};

// Finds out when each step began, by asking the server often. No frame has a say in it.
class StepClock {
 public:
  explicit StepClock(const Rig& rig);

  // The last time at which the step is known not to have begun.
  Clock::time_point Before(std::uint64_t step) const;

 private:
  mutable std::mutex mutex_;
  // When the server was last asked, by the step that it answered.
  std::map<std::uint64_t, Clock::time_point> asked_;
  std::jthread thread_;
};

}  // namespace throng::bench
