// A model's own names win over those of the library and the engine.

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

TEST(Names, OfEverySortWinOverTheLibrarys) {
  Sim sim(CompileModel(SampleModel(R"(capacity = 10
step = [{ function = "slot", primitive = "neighbours", radius = 5 }, { function = "old" }]
[fields]
position = { type = "vec2" }
distance = { type = "float" }
to = { type = "float" }
[grids]
world = { type = "float", size = [3, 2] }
[tables]
totals = { type = "float", size = 8 }
cells = { type = "uint", size = 1 }
floor = { type = "float", size = 1 }
[stats]
population = {}
[parameters]
crowd_limit = { type = "float", default = 0.5, min = 0, max = 1 })",
                                   R"(
#define size 7
#define NO_ID 12.0
const float TAU = 6.0;
struct Pointer { float floor; };
float random() { return 4.0; }
float unit(float x) { return 2.0 * x; }
float find_agent(uint id, out Agent agent) { return 5.0; }
void measure(uint item) {}

void slot(inout Agent agent) {
  for_each_neighbour(other, 5.0) agent.to += other.distance + length(other.offset);
}

void old(inout Agent agent) {
  atomicAdd(cells[0], 1u);
  if (agent.id > 0u) return;
  const float STATE = 3.0;
  floor[0] = floor(2.5);
  totals[0] = Pointer(1.0).floor + TAU + size;
  totals[1] = random() + NO_ID + STATE;
  totals[2] = unit(1.0) + unit(vec2(0, 9)).y;
  Agent spare;
  totals[3] = find_agent(0u, spare) + params.crowd_limit;
  totals[4] = float(world_size().x);
}

float stat_population(Agent agent) { return 42.0; })")),
          "");
  sim.WriteAgents({{"x", {0, 3}}, {"y", {0, 0}}, {"distance", {10, 20}}});
  EXPECT_THAT(sim.Step().TableValues("totals"), testing::ElementsAre(14, 19, 3, 5.5, 3, 0, 0, 0));
  EXPECT_THAT(sim.TableValues("floor"), testing::ElementsAre(2));
  EXPECT_THAT(sim.TableValues<std::uint32_t>("cells"), testing::ElementsAre(2));
  EXPECT_EQ(sim.Agents().at("to")[1], 13);
  EXPECT_EQ(sim.Stats().at("population"), 42);
}

TEST(Names, OfFunctionsWinEvenIfALaterOneOfTheLibraryFitsBetter) {
  Sim sim(CompileModel(SampleModel("fields.found = { type = 'float' }", R"(
float find_agent(float id, out Agent agent) { return 7.0; }
void move(inout Agent agent) {
  Agent other;
  agent.found = float(find_agent(agent.id, other));
})")),
          "");
  EXPECT_THAT(sim.Step().Agents().at("found"), testing::ElementsAre(7));
}

TEST(Names, InAnErrorAreSpeltAsTheModelHasThem) {
  const auto compile = [] {
    CompileModel(SampleModel("tables.cells = { type = 'uint', size = 1 }",
                             "void move(inout Agent a) {\n cells[0] = 1u;\n cells = 2u;\n}"));
  };
  EXPECT_THAT(ErrorOf(compile), testing::AllOf(testing::StartsWith("rules.glsl:3: "),
                                               testing::Not(testing::HasSubstr("OWN"))));
}

}  // namespace
}  // namespace throng::test
