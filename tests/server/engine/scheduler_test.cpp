// The scheduler and the keeper under calls from many threads, without gRPC, so that the thread
// sanitizer can see every lock.

#include "server/engine/scheduler.h"

#include <unistd.h>

#include <filesystem>
#include <future>
#include <thread>

#include "server/engine/keeper.h"
#include "tests/server/harness.h"

namespace throng::test {
namespace {

using engine::Runner;

constexpr const char* kSmall = "agents=300 width=32 height=24";

class Scheduling : public testing::Test {
 protected:
  template <typename T = v1::Simulation>
  static T Await(const std::function<void(Reply<T>)>& request) {
    const auto outcome = std::make_shared<std::promise<T>>();
    std::future<T> future = outcome->get_future();
    request({[outcome](T value) { outcome->set_value(std::move(value)); },
             [outcome](const std::exception& failure) {
               ADD_FAILURE() << failure.what();
               outcome->set_value({});
             }});
    return future.get();
  }

  void Create(const std::string& name, const std::string& params = kSmall) {
    engine::Archive start{machine_.library.Compile("physarum")};
    *start.header.mutable_scene()->mutable_params() = ParseValues(params);
    Await<v1::Simulation>([&](auto reply) { scheduler_->Create(name, start, {}, reply); });
  }

  v1::Simulation Step(const std::string& name, std::uint64_t steps) {
    return Await<v1::Simulation>([&](auto reply) {
      scheduler_->With(name, reply.fail, [=](Runner& runner) {
        runner.Step({.steps = steps, .detail = {.hash = true}, .reply = reply, .cancelled = [] { return false; }});
      });
    });
  }

  void Play(const std::string& name) {
    scheduler_->With(name, [](const std::exception& failure) { ADD_FAILURE() << failure.what(); },
                     [](Runner& runner) { runner.Play(0); });
  }

  Machine& machine_ = FastMachine();
  std::optional<engine::Scheduler> scheduler_{std::in_place, machine_.device, Limits{}};
};

TEST_F(Scheduling, ManyClientsAndAKeeperLeaveEveryResultExact) {
  const std::string expected = Sim("physarum", kSmall, {.machine = &machine_}).Step(30).Hash();
  const std::filesystem::path folder = testing::TempDir() + "kept-" + std::to_string(getpid());
  {
    const engine::Keeper keeper(folder, Seconds(0.002), machine_.library, *scheduler_);
    std::vector<std::jthread> clients;
    for (const std::string name : {"a", "b", "c", "d"}) {
      clients.emplace_back([&, name] {
        for (int round = 0; round < 4; ++round) {
          if (round > 0) Await<std::monostate>([&](auto reply) { scheduler_->Delete(name, reply); });
          Create(name);
          Step(name, 10 + round);
          EXPECT_GE(scheduler_->stall().count(), 0);
          EXPECT_EQ(Step(name, 20 - round).hash(), expected);
        }
      });
    }
    clients.clear();
    scheduler_->Close();
  }

  scheduler_.emplace(machine_.device, Limits{});
  {
    const engine::Keeper keeper(folder, Seconds(1000), machine_.library, *scheduler_);
    for (const char* name : {"a", "b", "c", "d"}) EXPECT_EQ(Step(name, 0).hash(), expected);
  }
  std::filesystem::remove_all(folder);
}

// Shares go by device time, so this holds however busy the machine is.
TEST_F(Scheduling, AHeavySimulationDoesNotStarveALightOne) {
  Create("heavy", "agents=200000 width=700 height=700");
  Create("light");
  Play("heavy");
  Step("light", 1000);
  const std::uint64_t heavy_steps = Step("heavy", 0).step();
  EXPECT_GT(heavy_steps, 0);
  EXPECT_LT(heavy_steps, 500);
}

}  // namespace
}  // namespace throng::test
