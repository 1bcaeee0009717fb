// lib/sine.glsl against the C library.

#include <cmath>
#include <numbers>

#include "tests/server/engine/sample_model.h"

namespace throng::test {
namespace {

TEST(Sine, InTurnsIsAsGoodAsPromised) {
  const auto program = CompileModel(SampleModel(
      R"(step = [{ function = "probe" }]
fields = { position = { type = "vec2", columns = ["x", "y"] } })",
      R"(#include "lib/sine.glsl"
void probe(inout Agent agent) { agent.position.y = sin_turns(agent.position.x); })"));
  Table angles;
  for (int i = -5000; i <= 5000; ++i) {
    angles["x"].push_back(static_cast<float>(i / 2000.0));
    angles["y"].push_back(0);
  }
  const Table found = Sim(program, "").WriteAgents(angles).Step().Agents();
  ASSERT_EQ(found.at("x"), angles["x"]);
  // Elsewhere it is the driver's sine, and Vulkan promises no more than this.
  const double tolerance = program->device.info().quirks.slow_sines ? 2e-7 : 1.0 / 2048;
  for (std::size_t i = 0; i < angles["x"].size(); ++i) {
    const double turns = angles["x"][i];
    ASSERT_NEAR(found.at("y")[i], std::sin(2 * std::numbers::pi * turns), tolerance) << turns;
  }
}

}  // namespace
}  // namespace throng::test
