// Stats over the whole range of floats.

#include <rapidcheck.h>

#include <algorithm>
#include <bit>
#include <boost/multiprecision/cpp_bin_float.hpp>
#include <cmath>
#include <random>

#include "tests/server/engine/sample_model.h"

namespace throng::test {
namespace {

// Wide enough to hold any sum of floats exactly.
using Exact = boost::multiprecision::number<boost::multiprecision::cpp_bin_float<100>>;

// Values come as their bits, in two halves, so that no limit on uploads applies.
std::shared_ptr<const engine::Program> CompileSummer() {
  return CompileModel(SampleModel(R"(
    fields = { high = { type = "uint" }, low = { type = "uint" } }
    stats = { total = { reduce = "sum" }, mean = {}, most = { reduce = "max" } })",
                                  R"(
    float stat_total(Agent agent) { return uintBitsToFloat(agent.high << 16 | agent.low); }
    float stat_mean(Agent agent) { return stat_total(agent); }
    float stat_most(Agent agent) { return stat_total(agent); })"));
}

std::map<std::string, double> StatsOf(Sim& sim, const std::vector<float>& values) {
  Table agents;
  for (const float value : values) {
    agents["high"].push_back(std::bit_cast<std::uint32_t>(value) >> 16);
    agents["low"].push_back(std::bit_cast<std::uint32_t>(value) & 0xffff);
  }
  return sim.WriteAgents(agents).Stats();
}

TEST(Sums, AreExactInAnyOrder) {
  Sim sim(CompileSummer(), "");
  EXPECT_TRUE(rc::check([&](std::uint32_t seed) {
    const int least = *rc::gen::inRange(-125, 127).as("the least exponent");
    const int span = *rc::gen::resize(100, rc::gen::inRange(1, 128 - least));
    std::mt19937 random(seed);
    std::vector<float> values(1 + random() % 9000);
    Exact sum = 0;
    for (float& value : values) {
      const float size = std::uniform_real_distribution<float>(1, 2)(random);
      value =
          std::ldexp(random() % 2 == 0 ? size : -size, least + static_cast<int>(random() % span));
      sum += value;
    }
    const auto stats = StatsOf(sim, values);
    const auto expected = sum.convert_to<double>();
    RC_ASSERT(std::abs(stats.at("total") - expected) <= 3e-16 * std::abs(expected));
    RC_ASSERT(stats.at("mean") == stats.at("total") / static_cast<double>(values.size()));
    RC_ASSERT(stats.at("most") == std::ranges::max(values));
    std::ranges::shuffle(values, random);
    RC_ASSERT(StatsOf(sim, values) == stats);
  }));
}

TEST(Sums, KeepWhatIsLeftWhenHugeValuesCancel) {
  Sim sim(CompileSummer(), "");
  EXPECT_EQ(StatsOf(sim, {3e38F, 1e-30F, -3e38F})["total"], 1e-30F);
  EXPECT_EQ(StatsOf(sim, {0x1p33F, -0x1p31F, -0x1p31F, -0x1p31F, -0x1p31F, -0x1p-120F})["total"],
            -0x1p-120);
  EXPECT_EQ(StatsOf(sim, {3e38F, 3e38F})["total"], 2.0 * 3e38F);
  EXPECT_TRUE(std::isnan(StatsOf(sim, {1, INFINITY})["total"]));
}

TEST(Sums, ServeMoreStatsThanOneKernelHolds) {
  std::string species;
  for (int i = 0; i < 32; ++i) species += fmt::format("'s{}', ", i);
  std::string stats;
  std::string rules;
  for (int i = 0; i < 7; ++i) {
    stats += fmt::format("stats.n{} = {{ reduce = 'sum', per = 'species' }}\n", i);
    rules +=
        fmt::format("float stat_n{0}(Agent a, uint s) {{ return float(100u * {0}u + s); }}\n", i);
  }
  const auto program = CompileModel(SampleModel("species = [" + species + "]\n" + stats, rules));
  auto measured = Sim(program, "agents=3").Stats();
  EXPECT_EQ(measured["n0.1"], 3);
  EXPECT_EQ(measured["n6.31"], 3 * 631);
}

}  // namespace
}  // namespace throng::test
