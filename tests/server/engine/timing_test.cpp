// What happens when, on a simulated clock.

#include "server/runtime/playback.h"
#include "tests/server/harness.h"

namespace throng::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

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
