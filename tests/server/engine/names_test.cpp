// A model may use any plain word that the engine's kernels use for themselves.

#include "server/manifest/load_model.h"
#include "server/passes/primitives.h"
#include "tests/server/engine/sample_model.h"
#include "tests/server/harness.h"

namespace throng::test {
namespace {

TEST(Names, OfTheEnginesKernelsAreFreeForModels) {
  const model::Files files = SampleModel(R"(step = [
  { function = "look_round", primitive = "neighbours", radius = 1 },
  { function = "look_round", primitive = "nearest", count = "one" },
  { function = "spread", primitive = "blur", over = "point", radius = 1 },
]
[fields]
position = { type = "vec2" }
[grids]
point = { type = "float", size = [8, 8] }
quad = { type = "float", size = [1, 1] }
[tables]
quads = { type = "uint", size = 1 }
fence = { type = "uint", size = 1 }
scramble = { type = "uint", size = 1 }
[parameters]
one = { type = "int", default = 1, min = 1, max = 1 })",
                                         R"(
const int ROWS = 3, COLUMNS = 5;
void look_round(inout Agent agent) { atomicAdd(fence[0], 1u); }
float spread(ivec2 texel, float value, float mean) { return float(ROWS * COLUMNS); })");
  for (const bool gpu_kernels : {false, true}) {
    Sim sim(
        std::make_shared<engine::Program>(MachineWith(2, gpu_kernels).device,
                                          model::LoadModel("sample", files, engine::Primitives())),
        "agents=10");
    EXPECT_THAT(sim.Step().TableValues<std::uint32_t>("fence"), testing::ElementsAre(20));
    EXPECT_THAT(sim.Grid("point"), testing::Each(15));
  }
}

}  // namespace
}  // namespace throng::test
