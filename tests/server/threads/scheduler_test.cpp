// The scheduler, the autosaver and the stream under calls from many threads, without gRPC, so that
// the thread sanitizer can see every lock.

#include "server/runtime/scheduler.h"

#include <unistd.h>

#include <filesystem>
#include <future>
#include <latch>
#include <thread>

#include "server/recovery/autosaver.h"
#include "server/stream/frame_feed.h"
#include "tests/server/harness.h"

namespace throng::test {
namespace {

using engine::Runner;

constexpr const char* kSmall = "agents=300 width=32 height=24";

void Unexpected(const std::exception& failure) { ADD_FAILURE() << failure.what(); }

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
    Await<v1::Simulation>(
        [&](auto reply) { scheduler_->Create(name, start, engine::Lease(), reply); });
  }

  v1::Simulation Step(const std::string& name, std::uint64_t steps) {
    return Await<v1::Simulation>([&](auto reply) {
      scheduler_->With(name, reply.fail, [=](Runner& runner) {
        runner.Step({.steps = steps, .detail = {.hash = true}, .reply = reply, .cancelled = [] {
                       return false;
                     }});
      });
    });
  }

  void Play(const std::string& name) {
    scheduler_->With(name, Unexpected, [](Runner& runner) { runner.Play(0); });
  }

  Machine& machine_ = FastMachine();
  std::optional<engine::Scheduler> scheduler_{std::in_place, machine_.device, Limits{}};
};

TEST_F(Scheduling, ManyClientsAndAnAutosaverLeaveEveryResultExact) {
  const std::string expected = Sim("physarum", kSmall, {.machine = &machine_}).Step(30).Hash();
  const std::filesystem::path folder = testing::TempDir() + "kept-" + std::to_string(getpid());
  {
    engine::Autosaver autosaver(folder, Seconds(0.002), machine_.library, *scheduler_);
    std::vector<std::jthread> clients;
    for (const std::string name : {"a", "b", "c", "d"}) {
      clients.emplace_back([&, name] {
        for (int round = 0; round < 4; ++round) {
          if (round > 0)
            Await<std::monostate>([&](auto reply) { scheduler_->Delete(name, reply); });
          Create(name);
          Step(name, 10 + round);
          EXPECT_GE(scheduler_->thread().stall().count(), 0);
          EXPECT_EQ(Step(name, 20 - round).hash(), expected);
        }
      });
    }
    clients.clear();
    scheduler_->Close();
    EXPECT_TRUE(autosaver.Finish());
  }

  scheduler_.emplace(machine_.device, Limits{});
  {
    const engine::Autosaver autosaver(folder, Seconds(1000), machine_.library, *scheduler_);
    for (const char* name : {"a", "b", "c", "d"}) EXPECT_EQ(Step(name, 0).hash(), expected);
  }
  std::filesystem::remove_all(folder);
}

// A client that acknowledges each frame from another thread. It lives on the GPU thread.
class Viewer {
 public:
  Viewer(Runner& runner, stream::ViewRegistry& views, engine::Scheduler& scheduler, Workers& client,
         std::function<void(const v1::Frame&)> on_frame) {
    const auto receive = [=, &scheduler, &client,
                          slot = std::weak_ptr(feed_)](const v1::Frame& frame) {
      if (!frame.complete()) return;
      on_frame(frame);
      const auto acknowledge = [slot, sequence = frame.sequence()] {
        if (const auto feed = slot.lock())
          (*feed)->Acknowledge({.sequence = sequence}, Clock::now());
      };
      client.Post([&scheduler, acknowledge] { scheduler.Post(Unexpected, acknowledge); });
    };
    *feed_ = std::make_shared<stream::FrameFeed>(runner, views, receive, Unexpected);
  }

  void Look(int side, v1::Codec codec) const {
    v1::View view;
    view.set_width(side);
    view.set_height(side);
    view.add_codecs(codec);
    view.mutable_pins()->set_codec(codec);
    (*feed_)->SetView(view, 0);
  }

 private:
  using Feed = std::shared_ptr<stream::FrameFeed>;
  std::shared_ptr<Feed> feed_ = std::make_shared<Feed>();
};

TEST_F(Scheduling, ViewsThatComeAndGoAllSettleOnTheLastStep) {
  constexpr int kViewers = 6;
  constexpr std::uint64_t kLastStep = 600;
  stream::ViewRegistry views(3);
  Workers client(2);
  std::latch settled(kViewers);
  std::array<std::optional<Viewer>, kViewers> viewers;
  const auto on_gpu_thread = [&](const std::function<void(Runner&)>& work) {
    Await<std::monostate>([&](auto reply) {
      scheduler_->With("a", reply.fail, [=](Runner& runner) {
        work(runner);
        reply.succeed({});
      });
    });
  };

  const std::string expected =
      Sim("physarum", kSmall, {.machine = &machine_}).Step(kLastStep).Hash();
  Create("a");
  for (int round = 0; round < 30; ++round) {
    on_gpu_thread([&](Runner& runner) {
      auto& viewer = viewers.at(round % kViewers);
      viewer.emplace(runner, views, *scheduler_, client, [&](const v1::Frame& frame) {
        if (frame.lossless() && frame.step() == kLastStep) settled.count_down();
      });
      viewer->Look(round % 4 < 2 ? 160 : 96, round % 3 == 0 ? v1::CODEC_H264 : v1::CODEC_WEBP);
    });
    Step("a", kLastStep / 30);
  }
  settled.wait();
  EXPECT_EQ(Step("a", 0).hash(), expected);

  on_gpu_thread([&](Runner&) { viewers = {}; });
  views.encoders().Stop();
  client.Stop();
  scheduler_.reset();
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
