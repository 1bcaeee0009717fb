// A quarter of a billion agents, as far as that can be tested without their memory.

#include "tests/server/harness.h"

namespace throng::test {
namespace {

constexpr std::uint32_t kAgents = 250'000'000;

TEST(Scale, FoldedDispatchesFitEveryDeviceAndEveryIndex) {
  for (const std::uint64_t items : {1U, 65'535U * 128, 65'535U * 128 + 1, kAgents, 1U << 30}) {
    const auto [columns, rows, layers] = gpu::Folded(gpu::DivideUp(items, engine::kAgentGroupSize));
    const std::uint64_t invocations = std::uint64_t{columns} * rows * engine::kAgentGroupSize;
    EXPECT_LE(std::max(columns, rows), 65'535);
    EXPECT_EQ(layers, 1);
    EXPECT_GE(invocations, items);
    // Texel buffers take a signed index.
    EXPECT_LT(invocations, std::uint64_t{1} << 31);
  }
}

TEST(Scale, SizesDoNotWrap) {
  for (const std::string name : {"physarum", "boids", "circles", "flockers", "space", "vicsek"}) {
    const auto program = DefaultMachine().library.Compile(name);
    const auto parameters =
        model::Parameters(program->description()).With(ParseValues("agents=250000000"));
    const engine::Layout layout = program->StateLayout(parameters);
    const std::uint64_t position_bytes = program->description().dimensions() == 3 ? 16 : 8;
    EXPECT_EQ(layout.at("field_position").bytes(), position_bytes * kAgents) << name;
    const char* scratch = name == "physarum" ? "sort_arrivals" : "bucket_links";
    EXPECT_EQ(layout.at(scratch).bytes(), std::uint64_t{4} * kAgents) << name;

    const engine::Cells cells =
        engine::CellsFor(program->SizesFor(parameters).world, 1e-3, kAgents, 4096);
    EXPECT_LT(std::uint64_t{4} * cells.count[0] * cells.count[1] * cells.count[2],
              layout.at("cell_starts").bytes())
        << name;
  }
}

}  // namespace
}  // namespace throng::test
