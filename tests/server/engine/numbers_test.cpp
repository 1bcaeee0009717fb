// Tables and grids that come from files of numbers, and tables that are read and written.

#include <cmath>

#include "server/simulation/grid_transfer.h"
#include "tests/server/engine/model_suite.h"
#include "tests/server/engine/sample_model.h"
#include "tests/server/transfers.h"

namespace throng::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

model::Files Almanac() {
  return SampleModel(R"(start = [{ function = "begin" }]
step = [{ function = "wear", over = "rates" }]
fields.first = { type = "float" }
[tables]
rates = { type = "float", size = "days" }
places = { type = "vec3", size = 2 }
mixing = { type = "int", size = "groups * groups" }
[grids]
land = { type = "float", size = ["across", 2] }
ore = { type = "uint", size = [2, 1, 3] }
[inputs]
rates = { type = "numbers" }
places = { type = "numbers" }
mixing = { type = "numbers" }
land = { type = "numbers" }
ore = { type = "numbers" }
[parameters]
days = { type = "int", default = 2, min = 1, max = 100 }
groups = { type = "int", default = 1, min = 1, max = 100, needs_reset = true }
across = { type = "int", default = 1, min = 1, max = 100 })",
                     R"(
void begin(inout Agent agent) {
  agent.first = rates_given() ? -rates[1] : rates[1];
  agent.first += places[1].y + land_at(ivec2(0, 1)) + float(ore_at(ivec3(1, 0, 2)));
}

void wear(uint day) { rates[day] += 1.0; })",
                     "{ size = [10, 10, 10], boundary = 'wrap' }");
}

using NumberInputs = ModelSuite<Almanac>;

TEST_F(NumberInputs, TheStartPassesSeeThemAndAResetBringsThemBack) {
  Sim sim(program, "");
  GiveFile(sim, "rates", "rate\n4\n5\n6\n");
  GiveFile(sim, "places", "1,2,3\n10,20,30\n");
  GiveFile(sim, "land", "1,2,3\n400,5,6\n");
  GiveFile(sim, "ore", "1,2\n3,4\n5,6000\n");
  GiveFile(sim, "mixing", "1,-2\n3,4\n");
  EXPECT_THAT(sim.Step(2).TableValues("rates"), ElementsAre(6, 7, 8));
  EXPECT_THAT(sim.Set("agents=2", true).TableValues("rates"), ElementsAre(4, 5, 6));
  EXPECT_THAT(sim.Agents()["first"], ElementsAre(6415, 6415));
  EXPECT_THAT(sim.Grid("land"), ElementsAre(1, 2, 3, 400, 5, 6));
  EXPECT_THAT(sim.TableValues<int>("mixing"), ElementsAre(1, -2, 3, 4));
}

TEST_F(NumberInputs, AFileSetsASizeThatIsJustAParameterAndMustMatchAnyOther) {
  Sim sim(program, "");
  const auto refusal = [&](const std::string& input, const std::string& text) {
    return ErrorOf([&] { GiveFile(sim, input, text); });
  };
  EXPECT_THAT(refusal("rates", "day,rate\n1,4\n2,5\n4,6\n"), HasSubstr("--column rates.value="));
  EXPECT_THAT(refusal("places", "1,2,3\n"), HasSubstr("the table 'places' needs 2"));
  EXPECT_THAT(refusal("land", "1,2\n3,4\n5,6\n"), HasSubstr("the grid 'land' needs 2 by 2"));
  EXPECT_THAT(refusal("mixing", "1,2,3\n4,5,6\n"), HasSubstr("has 2 by 3 numbers"));

  GiveFile(sim.Step(), "rates", "1,2,3,4\n");
  EXPECT_EQ(sim.Describe().params().at("days").number_value(), 4);
  EXPECT_THAT(sim.TableValues("rates"), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(ErrorOf([&] { sim.Set("days=3"); }), HasSubstr("rates.csv has 1 by 4 numbers"));
  EXPECT_THAT(refusal("mixing", "1,2\n3,4\n"), HasSubstr("only before the first step"));
}

TEST_F(NumberInputs, ATableIsWrittenWithoutPaddingAndLastsUntilAReset) {
  Sim sim(program, "");
  const auto bytes = [](const std::vector<float>& values) {
    return std::string(reinterpret_cast<const char*>(values.data()), 4 * values.size());
  };
  const auto write = [&](const std::vector<float>& values) {
    sim.Run([&](gpu::CommandList& commands) {
      engine::WriteTable(sim.simulation(), "places", bytes(values), commands);
    });
  };
  write({1, 2, 3, 4, 5, 6});
  EXPECT_THAT(sim.Agents()["first"], ElementsAre(5));
  std::optional<engine::TableSnapshot> table;
  sim.Run([&](gpu::CommandList& commands) { table.emplace(sim.simulation(), "places", commands); });
  EXPECT_EQ(table->size(), 2);
  EXPECT_EQ(table->Slice(1, 1), bytes({4, 5, 6}));
  EXPECT_THAT(ErrorOf([&] { write({1, 2, 3}); }), HasSubstr("takes 24 bytes, not 12"));
  EXPECT_THAT(ErrorOf([&] { write({1, 2, 3, NAN, 5, 6}); }), HasSubstr("at entry 1"));
  EXPECT_THAT(sim.Set("days=2", true).Agents()["first"], ElementsAre(0));
}

}  // namespace
}  // namespace throng::test
