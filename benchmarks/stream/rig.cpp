#include "benchmarks/stream/rig.h"

#include <fmt/format.h>

#include <array>
#include <stdexcept>
#include <utility>

#include "benchmarks/stream/loopback.h"
#include "client/lib/os/loopback.h"

namespace throng::bench {
namespace {

using client::Named;
using client::Stub;

constexpr std::uint64_t kWarmUpSteps = 600;
constexpr std::chrono::milliseconds kPollInterval(8);

}  // namespace

Rig::Rig(std::string server_program, v1::Scene scene, Use use)
    : server_program_(std::move(server_program)),
      scene_(std::move(scene)),
      use_(use),
      address_(fmt::format("127.0.0.1:{}", client::os::FindFreePort())),
      http_port_(client::os::FindFreePort()),
      folder_(std::filesystem::temp_directory_path() / fmt::format("throng-stream-{}", getpid())),
      remote_(client::Endpoint{.address = address_}, {}) {
  std::filesystem::create_directory(folder_);
  Start();
  Create(kShown);
  Step(kShown, kWarmUpSteps);
  // The first picture compiles its kernels.
  auto request = Named<v1::ProfileRequest>(kShown);
  request.set_steps(1);
  request.mutable_view();
  remote_.Call(&Stub::Profile, request);
}

Rig::~Rig() {
  Stop();
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

void Rig::Start() {
  const std::string http_address = fmt::format("127.0.0.1:{}", http_port_);
  std::vector<std::string> command = {server_program_, "--listen",   address_,
                                      "--http-listen", http_address, "--data-dir",
                                      folder_ / "data"};
  if (use_ == Use::kEditing) {
    command.insert(command.begin(), {"env", "XDG_CACHE_HOME=" + folder_.string()});
    command.emplace_back("--allow-model-upload");
  }
  const client::os::Process& process =
      process_.emplace(command, client::os::Process::Kind::kInteractive);
  std::string last;
  while (const std::optional<std::string> line = process.ReadLine()) {
    if (line->starts_with("listening on")) return;
    last = *line;
  }
  throw std::runtime_error("the server did not start: " + last);
}

void Rig::Create(const std::string& name) const {
  auto request = Named<v1::CreateSimulationRequest>(name);
  *request.mutable_scene() = scene_;
  remote_.Call(&Stub::CreateSimulation, request);
}

void Rig::Step(const std::string& name, std::uint64_t steps) const {
  auto request = Named<v1::StepRequest>(name);
  request.set_steps(steps);
  remote_.Call(&Stub::Step, request);
}

void Rig::Play(std::optional<double> rate) const {
  auto request = Named<v1::PlayRequest>(kShown);
  if (rate) request.set_rate(*rate);
  remote_.Call(&Stub::Play, request);
}

void Rig::Pause() const { remote_.Call(&Stub::Pause, Named<v1::PauseRequest>(kShown)); }

v1::Simulation Rig::Get() const {
  return remote_.Call(&Stub::GetSimulation, Named<v1::GetSimulationRequest>(kShown)).simulation();
}

double Rig::Metric(const std::string& name) const {
  std::string page;
  if (const std::optional<Socket> connection = Dial(http_port_)) {
    SendAll(*connection, "GET /metrics HTTP/1.0\r\n\r\n");
    std::array<char, 4096> piece{};
    for (ssize_t size = 0; (size = recv(connection->get(), piece.data(), piece.size(), 0)) > 0;) {
      page.append(piece.data(), size);
    }
  }
  const std::string label = "\n" + name + " ";
  const std::size_t at = page.find(label);
  if (at == std::string::npos) throw std::runtime_error("the server has no metric " + name);
  return std::stod(page.substr(at + label.size()));
}

double Rig::ResidentMegabytes() const {
  const auto answer = remote_.Call(&Stub::GetServerInfo, v1::GetServerInfoRequest());
  return static_cast<double>(answer.info().resident_bytes()) / 1e6;
}

StepClock::StepClock(const Rig& rig)
    : asked_{{0, Clock::now()}}, thread_([this, &rig](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
          const Clock::time_point asked = Clock::now();
          const std::uint64_t step = rig.Get().step();
          {
            const std::scoped_lock lock(mutex_);
            asked_[step] = asked;
          }
          std::this_thread::sleep_until(asked + kPollInterval);
        }
      }) {}

Clock::time_point StepClock::Before(std::uint64_t step) const {
  const std::scoped_lock lock(mutex_);
  return std::prev(asked_.lower_bound(step))->second;
}

}  // namespace throng::bench
