// Grids of three sizes, against the same sums on the CPU.

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <random>
#include <set>
#include <span>

#include "server/core/shader_check_report.h"
#include "server/simulation/archive.h"
#include "tests/server/engine/model_suite.h"
#include "tests/server/ensembles.h"

namespace throng::test {
namespace {

constexpr std::array<int, 3> kDeepSize = {7, 5, 4};
constexpr int kDeepTexels = 7 * 5 * 4;

// Agents count themselves into `visits`, which adds to `scent`. That spreads, and they sniff it.
model::Files DeepModelWith(const std::string& extra_pass, const std::string& lists) {
  return {{"model.toml", lists + R"(
start = [{ function = "start" }, { function = "number", over = "places" }]
step = [
  { function = "visit" },
  { function = "spread", primitive = "blur", over = "scent", radius = "reach" },
  { function = "sniff" },
)" + extra_pass + R"(]
world = { size = [14, 5, 2], boundary = "boundary" }
[fields]
position = { type = "vec3" }
smelt = { type = "float" }
[grids]
scent = { type = "float", size = [7, 5, "layers"] }
visits = { type = "uint", size = [7, 5, "layers"], role = "scratch" }
places = { type = "vec4", size = [7, 5, "layers"] }
[stats]
total = { over = "scent", reduce = "sum" }
busiest = { over = "visits", reduce = "max" }
[parameters]
agents = { type = "int", default = 300, min = 1, max = 1000 }
layers = { type = "int", default = 4, min = 1, max = 100_000 }
reach = { type = "int", default = 1, min = 0, max = 10 }
stray = { type = "int", default = 0, min = 0, max = 10 }
boundary = { type = "choice", choices = ["reflect", "wrap"], default = "reflect" }
)"},
          {"rules.glsl", R"(void start(inout Agent agent) { agent.position = random_position(); }
void number(ivec3 texel) { store_places(texel, vec4(texel, random())); }
void visit(inout Agent agent) { add_visits(texel_under(agent.position, visits_size()), 1u); }
float spread(ivec3 texel, float value, float mean) { return 0.25 * value + 0.75 * mean + float(visits_at(texel)); }
void sniff(inout Agent agent) { agent.smelt = scent_at(texel_under(agent.position, scent_size()) + ivec3(0, 0, params.stray)); }
float stat_total(float scent) { return scent; }
float stat_busiest(uint visits) { return float(visits); }
)"}};
}

model::Files DeepModel() { return DeepModelWith("", ""); }

using DeepGrids = ModelSuite<DeepModel>;

v1::ModelSource DeepSource() {
  v1::ModelSource source;
  source.set_name("sample");
  for (const auto& [path, text] : DeepModel()) (*source.mutable_files())[path] = text;
  return source;
}

std::vector<float> RandomScent() {
  std::mt19937 random(1);
  std::vector<float> scent(kDeepTexels);
  for (float& value : scent) value = static_cast<float>(random() % 100);
  return scent;
}

int DeepTexelOf(const Table& agents, std::size_t row) {
  const auto along = [&](const char* axis, double texels_per_unit) {
    return static_cast<int>(agents.at(axis)[row] * texels_per_unit);
  };
  return (along("z", 2) * 5 + along("y", 1)) * 7 + along("x", 0.5);
}

double MeanOfCube(const std::vector<float>& values, int texel, int reach, bool wraps) {
  const auto confined = [&](int place, int axis) {
    const int period = kDeepSize.at(axis) * (wraps ? 1 : 2);
    place = (place % period + period) % period;
    return place < kDeepSize.at(axis) ? place : period - 1 - place;
  };
  const int side = 2 * reach + 1;
  double sum = 0;
  for (int i = 0; i < side * side * side; ++i) {
    const int x = confined(texel % 7 + i % side - reach, 0);
    const int y = confined(texel / 7 % 5 + i / side % side - reach, 1);
    const int z = confined(texel / 35 + i / side / side - reach, 2);
    sum += values[(z * 5 + y) * 7 + x];
  }
  return sum / (side * side * side);
}

TEST_F(DeepGrids, AreVisitedInFullAndReadAlongXFirst) {
  const std::vector<float> places = Sim(program, "").Grid("places");
  ASSERT_EQ(places.size(), 4 * kDeepTexels);
  std::set<float> draws;
  for (int texel = 0; texel < kDeepTexels; ++texel) {
    const auto place = std::span(places).subspan(std::size_t{4} * texel, 4);
    EXPECT_THAT(place.first(3), testing::ElementsAre(texel % 7, texel / 7 % 5, texel / 35));
    draws.insert(place[3]);
  }
  EXPECT_EQ(draws.size(), kDeepTexels);
}

TEST_F(DeepGrids, AreAddedToBlurredReadAndMeasured) {
  for (const bool wraps : {false, true}) {
    for (const int reach : {0, 1, 5}) {
      Sim sim(program, fmt::format("reach={} boundary={}", reach, wraps ? "wrap" : "reflect"));
      const std::vector<float> before = RandomScent();
      const Table agents = sim.Step().WriteGrid("scent", before).Step().Agents();
      const std::vector<float> after = sim.Grid("scent");
      std::vector<std::uint32_t> visits(kDeepTexels);
      for (std::size_t row = 0; row < 300; ++row) {
        ++visits[DeepTexelOf(agents, row)];
        ASSERT_EQ(agents.at("smelt")[row], after[DeepTexelOf(agents, row)]);
      }
      EXPECT_EQ(sim.Grid<std::uint32_t>("visits"), visits);
      for (int texel = 0; texel < kDeepTexels; ++texel) {
        const double mean = MeanOfCube(before, texel, reach, wraps);
        ASSERT_NEAR(after[texel], 0.25 * before[texel] + 0.75 * mean + visits[texel], 1e-3);
      }
      EXPECT_NEAR(sim.Stats().at("total"), std::reduce(before.begin(), before.end()) + 300, 0.01);
      EXPECT_EQ(sim.Stats().at("busiest"), std::ranges::max(visits));
    }
  }
}

TEST_F(DeepGrids, AreHashedInEveryLayer) {
  Sim sim(program, "");
  std::set<std::string> hashes = {sim.Hash()};
  for (int layer = 0; layer < 4; ++layer) {
    std::vector<float> scent(kDeepTexels);
    scent[35 * layer + 34] = 1;
    hashes.insert(sim.WriteGrid("scent", scent).Hash());
  }
  EXPECT_EQ(hashes.size(), 5);
}

TEST_F(DeepGrids, AreTheSameInAnEnsemble) {
  v1::Ensemble settings;
  settings.set_steps(3);
  std::vector<v1::EnsembleRun> runs;
  std::vector<std::string> hashes;
  for (const char* params : {"", "reach=2 boundary=wrap", "agents=250", "layers=1", "layers=1"}) {
    runs.push_back(RunOf(runs.size(), params));
    hashes.push_back(Sim(program, params, {.seed = runs.back().seed()}).Step(3).Hash());
  }
  const EnsembleResults together = RunEnsemble(program, settings, runs);
  EXPECT_EQ(together.Hashes(), hashes);
  EXPECT_EQ(together.LargestBatch(), runs.size());
}

TEST_F(DeepGrids, GoOnFromACheckpoint) {
  Sim unbroken(program, "");
  engine::Archive archive;
  v1::Scene& scene = *archive.header.mutable_scene() = unbroken.Step(3).simulation().Scene();
  *scene.mutable_source() = DeepSource();
  unbroken.Run([&](auto& list) { archive.snapshot = unbroken.simulation().TakeSnapshot(list); });
  Sim resumed(archive.Pack(), DefaultMachine());
  EXPECT_EQ(resumed.Step(2).Hash(), unbroken.Step(2).Hash());
}

TEST_F(DeepGrids, AreGuardedInACheckedRun) {
  Sim sim(DefaultMachine().library.Compile(DeepSource(), /*checked=*/true), "");
  const auto mistake = [&] {
    std::optional<engine::ShaderCheckReport> report;
    sim.Run([&](auto& commands) {
      report.emplace(sim.simulation().definition(), sim.simulation().ContextFor(commands));
    });
    return report ? report->Describe() : "not read";
  };
  EXPECT_EQ(sim.Step(3).Hash(), Sim(program, "").Step(3).Hash());
  EXPECT_EQ(mistake(), "");
  sim.Set("stray=1").Step();
  EXPECT_THAT(mistake(), testing::AllOf(testing::HasSubstr("rules.glsl:5: "),
                                        testing::HasSubstr("out of bounds")));
}

TEST_F(DeepGrids, AreRefusedWhereTheyCannotWork) {
  const auto error_with = [](const std::string& pass, const std::string& lists = "") {
    return ErrorOf([&] { CompileModel(DeepModelWith(pass, lists)); });
  };
  using testing::HasSubstr;
  EXPECT_THAT(error_with(R"({ function = "f", primitive = "distance", over = "scent" })"),
              HasSubstr("distance works only on 2D grids, but 'scent' has three sizes"));
  EXPECT_THAT(error_with(R"({ function = "f", primitive = "components", over = "visits", )"
                         R"(joined = "g", sizes = "visits" })"),
              HasSubstr("components works only on 2D grids"));
  EXPECT_THAT(error_with(R"({ function = "f", primitive = "poisson", over = "scent", )"
                         R"(walls = "visits", inflow = "g", cycles = 1, residual = "r" })"),
              HasSubstr("poisson works only on 2D grids"));
  EXPECT_THAT(
      error_with("",
                 R"(draw = [{ function = "f", primitive = "bloom", over = "scent", radius = 2 }])"),
      HasSubstr("bloom works only on 2D grids"));
  EXPECT_THAT(error_with("", R"(inputs = { scent = { type = "map" } })"), HasSubstr("2D"));
  EXPECT_THAT(ErrorOf([] { Sim(program, "layers=100000"); }), HasSubstr("100000"));
}

}  // namespace
}  // namespace throng::test
