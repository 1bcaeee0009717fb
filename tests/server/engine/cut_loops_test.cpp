// lavapipe cuts long loops off, and no result may hide that.

#include "tests/server/engine/cut_loops.h"

#include "tests/server/engine/sample_model.h"

namespace throng::test {
namespace {

using testing::HasSubstr;

std::string WithLoop(std::string_view function) {
  return fmt::format("{}{}", R"(
float laps() {
  float count = 0.0;
  for (uint i = 0u; i < 70000u * agent_count; ++i) count += float(random() < 2.0);
  return count;
}
)",
                     function);
}

std::string WithState(std::string_view passes) {
  return fmt::format("{}{}", passes, R"(
  fields.position = { type = "vec2" }
  fields.value = { type = "float" }
  grids.heat = { type = "float", size = [4, 4] }
  parameters.few = { type = "int", default = 1, min = 1, max = 1 }
  tables.notes = { type = "float", size = 2 }
)");
}

class CutLoops : public testing::Test {
 protected:
  void SetUp() override {
    if (!DriverCutsLoops()) GTEST_SKIP() << "this driver cuts no loops";
  }
};

TEST_F(CutLoops, FailTheStepInEveryKindOfPass) {
  const std::string agent = "void slow(inout Agent a) { a.value = laps(); }";
  const std::map<std::string, std::string> passes = {
      {"over = 'agents'", agent},
      {"primitive = 'neighbours', radius = 1", agent},
      {"primitive = 'nearest', count = 'few'", agent},
      {"over = 'once'", "void slow() { notes[0] = laps(); }"},
      {"over = 'notes'", "void slow(uint i) { notes[i] = laps(); }"},
      {"over = 'heat'", "void slow(ivec2 texel) { store_heat(texel, laps()); }"},
      {"over = 'heat', primitive = 'blur', radius = 1",
       "float slow(ivec2 texel, float value, float mean) { return laps(); }"}};
  for (const auto& [keys, function] : passes) {
    const std::string manifest =
        WithState(fmt::format("step = [{{ function = 'slow', {} }}]", keys));
    Sim sim(CompileModel(SampleModel(manifest, WithLoop(function))), "");
    EXPECT_THAT(ErrorOf([&] { sim.Step(); }), HasSubstr("rules.glsl:7: a loop in 'slow'")) << keys;
  }
}

TEST_F(CutLoops, InAStartPassFailTheFirstStep) {
  Sim sim(CompileModel(SampleModel(WithState("start = [{ function = 'slow' }]"),
                                   WithLoop("void slow(inout Agent a) { a.value = laps(); }"))),
          "");
  EXPECT_THAT(ErrorOf([&] { sim.Step(); }), HasSubstr("a loop in 'slow'"));
}

TEST_F(CutLoops, InAStatOrAPictureFailOnlyThat) {
  Sim sim(CompileModel(SampleModel("stats.slow = {}",
                                   WithLoop("float stat_slow(Agent a) { return laps(); }"),
                                   "{ size = [9, 9] }", "[{ function = 'shade', over = 'pixels' }]",
                                   WithLoop("vec3 shade(vec2 p) { return vec3(laps()); }"))),
          "");
  EXPECT_THAT(ErrorOf([&] { sim.Stats(); }), HasSubstr("a loop in one of the model's stats"));
  EXPECT_THAT(ErrorOf([&] { sim.Draw(4, 4); }), HasSubstr("draw.glsl:8: a loop in 'shade'"));
  EXPECT_EQ(ErrorOf([&] { sim.Step(); }), "no error");
}

TEST(LoopGuard, OnlyADeviceThatCutsLoopsRunsItAndReadsItsReport) {
  const auto is_guarded = [](const gpu::Command& command) {
    const auto* dispatch = std::get_if<gpu::Command::Dispatch>(&command.action);
    return dispatch && dispatch->kernel().Uses("fault__report");
  };
  for (const bool gpu_kernels : {false, true}) {
    const Sim sim("vicsek", "agents=100", {.machine = &MachineWith(2, gpu_kernels)});
    sim.Run([&](gpu::CommandList& commands) {
      sim.simulation().ReadFault(commands);
      EXPECT_EQ(commands.commands().empty(), gpu_kernels);
      sim.simulation().Step(commands);
      EXPECT_EQ(std::ranges::none_of(commands.commands(), is_guarded), gpu_kernels);
    });
  }
}

}  // namespace
}  // namespace throng::test
