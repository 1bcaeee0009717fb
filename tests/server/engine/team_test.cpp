// How a team shares its loops.

#include "tests/server/engine/sample_model.h"

namespace throng::test {
namespace {

TEST(Team, VisitsEachNumberOnceAndAlwaysInTheSameMember) {
  const auto program = CompileModel(SampleModel(R"(
    step = [{ function = "visit", primitive = "team", over = "sums" }]
    fields.value = { type = "float" }
    tables.sums = { type = "uint", size = 70 }
    tables.visits = { type = "uint", size = 7000 })",
                                                R"(
    void visit(uint row) {
      uint own[100], sum = 0u;
      for (int i = 0; i < 100; ++i) own[i] = 0u;
      for_each_shared(i, -3, 97) own[i + 3] = 1u;
      for_each_shared(i, int(row) - 3, 97) sum += own[i + 3];
      for_each_shared(i, int(row), 100) atomicAdd(visits[100 * row + i], 1u);
      atomicAdd(sums[row], sum);
    })"));
  Sim sim(program, "");
  const auto sums = sim.Step().TableValues<std::uint32_t>("sums");
  const auto visits = sim.TableValues<std::uint32_t>("visits");
  for (std::uint32_t row = 0; row < 70; ++row) {
    EXPECT_EQ(sums[row], 100 - row);
    for (std::uint32_t i = 0; i < 100; ++i) ASSERT_EQ(visits[100 * row + i], i >= row ? 1 : 0);
  }
}

TEST(Team, NeedsATable) {
  EXPECT_THAT(ErrorOf([] {
                CompileModel(SampleModel(R"(
                  step = [{ function = "visit", primitive = "team" }]
                  fields.value = { type = "float" })"));
              }),
              testing::HasSubstr("table"));
}

}  // namespace
}  // namespace throng::test
