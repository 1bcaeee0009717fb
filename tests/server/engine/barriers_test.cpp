// Which commands wait for which. Synchronization validation checks the result in every other test.

#include "server/gpu/barriers.h"

#include <array>

#include "server/compiler/glsl_to_spirv.h"
#include "server/gpu/reflection.h"
#include "tests/server/harness.h"

namespace throng::test {
namespace {

using Barrier = gpu::BarrierPlanner::Barrier;

TEST(Barriers, StandOnlyBetweenCommandsThatDependOnEachOther) {
  const std::array<int, 3> resources{};
  const auto reads = [&](int i) { return gpu::Use{&resources[i], false}; };
  const auto writes = [&](int i) { return gpu::Use{&resources[i], true}; };
  gpu::BarrierPlanner planner;
  EXPECT_EQ(planner.BeforeTransfer({{writes(0)}}), Barrier::kFull);
  EXPECT_EQ(planner.BeforeTransfer({{writes(1)}}), Barrier::kNone);
  EXPECT_EQ(planner.BeforeTransfer({{reads(0), writes(2)}}), Barrier::kBetweenTransfers);

  EXPECT_EQ(planner.BeforeKernel({{reads(0), writes(1)}}), Barrier::kFull);
  EXPECT_EQ(planner.BeforeKernel({{reads(0), writes(2)}}), Barrier::kNone);
  // A read after a write, a write after a read, and a write after a write.
  EXPECT_EQ(planner.BeforeKernel({{reads(1)}}), Barrier::kBetweenKernels);
  EXPECT_EQ(planner.BeforeKernel({{writes(1)}}), Barrier::kBetweenKernels);
  EXPECT_EQ(planner.BeforeKernel({{writes(1)}}), Barrier::kBetweenKernels);
  // Taking groups from a buffer reads it.
  EXPECT_EQ(planner.BeforeKernel({{reads(0)}}, &resources[2]), Barrier::kBeforeIndirectKernel);
  EXPECT_EQ(planner.BeforeKernel({{writes(2)}}), Barrier::kBetweenKernels);

  planner.Restart();
  EXPECT_EQ(planner.BeforeKernel({{reads(0)}}), Barrier::kFull);
}

TEST(Barriers, KnowEveryWayInWhichAKernelWrites) {
  const model::Translated translated = model::Translate({.file = "engine/entries.comp",
                                                         .macros = {{"FUNCTION", "work"}},
                                                         .generated = {{"model.glsl", R"(
buffer loaded { float a[]; };
buffer measured { float b[]; };
buffer stored { vec2 c[]; };
buffer added { uint d[]; };
buffer passed { float e[]; };
buffer split { float f[]; };
layout(r32f) uniform image2D seen;
layout(r32f) uniform image2D painted;
layout(r32ui) uniform uimage2D raised;
void twice(inout float x) { x *= 2.0; }
void work() {
  c[0].y = a[0] + float(b.length()) + imageLoad(seen, imageSize(seen) - 1).x + modf(a[1], f[0]);
  atomicAdd(d[0], 1u);
  twice(e[0]);
  imageStore(painted, ivec2(0), vec4(1));
  imageAtomicMax(raised, ivec2(0), 1u);
})"}}});
  ASSERT_EQ(translated.errors, "");
  std::map<bool, std::vector<std::string>> names;
  for (const gpu::Binding& binding : gpu::Reflect(translated.spirv).bindings) {
    names[binding.written].push_back(binding.name);
  }
  using testing::UnorderedElementsAre;
  EXPECT_THAT(names[false], UnorderedElementsAre("loaded", "measured", "seen"));
  EXPECT_THAT(names[true],
              UnorderedElementsAre("stored", "added", "passed", "split", "painted", "raised"));
}

}  // namespace
}  // namespace throng::test
