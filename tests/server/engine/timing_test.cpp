// What happens when, on a simulated clock.

#include <deque>

#include "server/engine/playback.h"
#include "server/stream/pacer.h"
#include "tests/server/harness.h"

namespace throng::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

struct Viewing {
  double frame_rate = 0;
  Clock::duration oldest_frame{};
};

// Ten seconds of a client that takes `showing` over each frame, at the far end of a round trip.
Viewing Watch(Clock::duration round_trip, Clock::duration showing) {
  stream::Pacer pacer;
  pacer.SetFrameRate(60);
  std::deque<std::pair<std::uint64_t, Clock::time_point>> acks;
  Clock::time_point client_free;
  Viewing viewing;
  for (Clock::time_point now; now < Clock::time_point(10s); now += 100us) {
    for (; !acks.empty() && acks.front().second <= now; acks.pop_front())
      pacer.Ack(acks.front().first, now);
    if (const auto start = pacer.NextStart(); !start || *start > now) continue;
    const std::uint64_t sequence = pacer.Start(now);
    pacer.Encoded(sequence, 100'000);
    client_free = std::max(client_free, now + round_trip / 2) + showing;
    acks.emplace_back(sequence, client_free + round_trip / 2);
    viewing.frame_rate += 0.1;
    viewing.oldest_frame = std::max(viewing.oldest_frame, client_free - now);
  }
  return viewing;
}

TEST(Pacer, FillsALongLinkUpToTheFrameRate) {
  EXPECT_NEAR(Watch(1ms, 3ms).frame_rate, 60, 0.5);
  EXPECT_NEAR(Watch(80ms, 3ms).frame_rate, 58, 2.5);
}

TEST(Pacer, KeepsASlowClientsFramesFresh) {
  const Viewing viewing = Watch(1ms, 200ms);
  EXPECT_NEAR(viewing.frame_rate, 5, 0.3);
  EXPECT_LE(viewing.oldest_frame, 401ms);
}

TEST(Pacer, IgnoresAcksOfFramesNotYetSent) {
  stream::Pacer pacer;
  pacer.Start({});
  pacer.Start({});
  pacer.Ack(99, {});
  EXPECT_FALSE(pacer.NextStart());
}

TEST(Playback, KeepsItsRateAndForgivesOldDebts) {
  engine::Playback playback(60);
  const Clock::time_point start(1s);
  playback.Play(250, start);
  std::uint64_t steps = 0;
  for (auto now = start; now < start + 2s; now += 7ms) steps += playback.Take(now, 100);
  EXPECT_NEAR(steps, 500, 2);
  // A tenth of a second's worth, and the step that is due now.
  EXPECT_NEAR(playback.Take(start + 60s, 1000), 26, 1);
  playback.Pause();
  EXPECT_EQ(playback.Take(start + 70s, 1000), 0);
}

TEST(Pointer, EachClickActsOnAStepOfItsOwn) {
  const v1::Model& boids = DefaultMachine().library.model("boids");
  engine::PointerQueue queue;
  const auto point = [&](const std::string& tool, std::uint32_t steps = 0) {
    v1::Pointer pointer;
    pointer.set_tool(tool);
    pointer.set_steps(steps);
    queue.Apply(boids, pointer);
  };
  const auto tools = [&] {
    std::array<std::uint32_t, 4> taken{};
    for (auto& tool : taken) tool = queue.TakeStep().tool;
    return taken;
  };
  for (const char* tool : {"attract", "attract", "", "repel", ""}) point(tool);
  EXPECT_THAT(tools(), ElementsAre(1, 2, 0, 0));
  point("repel", 3);
  EXPECT_THAT(tools(), ElementsAre(2, 2, 2, 0));
  point("repel", 1000);
  point("attract");
  EXPECT_THAT(tools(), ElementsAre(2, 1, 1, 1));
  EXPECT_THAT(tools(), ElementsAre(1, 1, 1, 1));
  point("");
  EXPECT_THAT(tools(), ElementsAre(0, 0, 0, 0));
}

}  // namespace
}  // namespace throng::test
