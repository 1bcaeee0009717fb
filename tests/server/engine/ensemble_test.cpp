// Ensembles, against the same runs done alone. models/every_model_test.cpp does that for each
// model.

#include "server/manifest/stats.h"
#include "server/pictures/picture_file.h"
#include "server/simulation/overrides.h"
#include "tests/server/engine/cut_loops.h"
#include "tests/server/ensembles.h"

namespace throng::test {
namespace {

std::shared_ptr<const engine::Program> BuiltIn(const std::string& model) {
  return DefaultMachine().library.Compile(model);
}

v1::Ensemble Settings(std::uint64_t steps, const std::string& params = "",
                      std::uint32_t batch_size = 0) {
  v1::Ensemble settings;
  settings.set_steps(steps);
  settings.set_batch_size(batch_size);
  *settings.mutable_scene()->mutable_params() = ParseValues(params);
  return settings;
}

std::vector<v1::EnsembleRun> Seeded(const std::vector<std::string>& params) {
  std::vector<v1::EnsembleRun> runs;
  runs.reserve(params.size());
  for (const std::string& own : params) runs.push_back(RunOf(runs.size(), own));
  return runs;
}

std::vector<std::string> HashesAlone(const std::shared_ptr<const engine::Program>& program,
                                     const std::vector<std::string>& params, int steps) {
  std::vector<std::string> hashes;
  hashes.reserve(params.size());
  for (const std::string& own : params) {
    hashes.push_back(Sim(program, own, {.seed = hashes.size()}).Step(steps).Hash());
  }
  return hashes;
}

TEST(Ensembles, NeedNoMoreDispatchesThanOneWorld) {
  for (const std::string size : {"agents=100", "agents=300"}) {
    Sim alone("vicsek", size);
    const auto step = alone.simulation().PeekStep();
    const auto dispatches = std::ranges::count_if(step->commands(), [](const gpu::Command& it) {
      return std::holds_alternative<gpu::Command::Dispatch>(it.action);
    });
    std::vector<std::string> params(200);
    for (std::size_t i = 0; i < params.size(); ++i)
      params[i] = fmt::format("noise={} width={}", i % 7, 8 + i % 3);
    const auto last =
        RunEnsemble(BuiltIn("vicsek"), Settings(2, size, 200), Seeded(params)).progress.back();
    EXPECT_EQ(last.batch_size(), 200);
    EXPECT_EQ(last.dispatches(), dispatches);
  }
}

TEST(Ensembles, IgnoreSlicing) {
  const std::vector<std::string> params(5, "agents=700 width=61 height=47");
  EXPECT_EQ(RunEnsemble(BuiltIn("physarum"), Settings(3), Seeded(params), /*sliced=*/true).Hashes(),
            HashesAlone(BuiltIn("physarum"), params, 3));
}

TEST(Ensembles, MixGridsOfDifferentSizesAndKernels) {
  std::vector<std::string> params(8);
  for (std::size_t i = 0; i < params.size(); ++i) {
    params[i] =
        fmt::format("agents=300 width={} height=40 blur_radius={}", 40 + i % 2, 1 + i / 2 % 2);
  }
  const EnsembleResults results = RunEnsemble(BuiltIn("physarum"), Settings(5), Seeded(params));
  EXPECT_EQ(results.Hashes(), HashesAlone(BuiltIn("physarum"), params, 5));
  EXPECT_EQ(results.LargestBatch(), 8);
}

TEST(Ensembles, SampleAfterTheWarmUpAndAtTheEnd) {
  v1::Ensemble settings = Settings(1201, "agents=20");
  settings.set_warmup(3);
  settings.set_every(2);
  // It is enough samples to be reported in pieces.
  const v1::RunReport run =
      RunEnsemble(BuiltIn("vicsek"), settings, Seeded({"", "noise=1"})).runs[1];
  ASSERT_EQ(run.steps_size(), 601);
  EXPECT_EQ(run.steps(599), 1203);
  EXPECT_EQ(run.steps(600), 1204);
  EXPECT_EQ(run.last_step(), 1204);
  EXPECT_EQ(run.params().size(), 1);
  EXPECT_EQ(run.params().at("noise").number_value(), 1);

  const std::vector<std::string> keys = model::StatKeysOf(BuiltIn("vicsek")->description());
  const auto order = std::ranges::find(keys, "order") - keys.begin();
  Sim alone("vicsek", "agents=20 noise=1", {.seed = 1});
  alone.Step(3);
  for (int i = 0; i < 10; ++i) {
    EXPECT_EQ(run.steps(i), 5 + 2 * i);
    EXPECT_EQ(run.stats(i * keys.size() + order), alone.Step(2).Stats().at("order"));
  }
}

// Each agent adds `pace` to a tally in every step, so the tally after n steps is n pace agents. It
// also has a grid, and sorts its agents, so that all of that must move when a newcomer joins.
std::shared_ptr<const engine::Program> Tallies() {
  return CompileModel(SampleModel(R"(
    start = [{ function = 'place' }]
    step = [{ primitive = 'sort', radius = '10' }, { function = 'count' }]
    fields = { position = { type = 'vec2' }, tally = { type = 'float' } }
    grids.visits = { type = 'uint', size = [5, 5] }
    stats.tally = { reduce = 'sum' }
    parameters.pace = { type = 'float', default = 1, min = 0, max = 1000 })",
                                  R"(
    void place(inout Agent a) { a.position = random_position(); }
    void count(inout Agent a) {
      a.tally += params.pace;
      a.position = random_position();
      add_visits(texel_under(a.position, visits_size()), 0u, 1u);
    }
    float stat_tally(Agent a) { return a.tally; })"));
}

TEST(Ensembles, EndEachRunWhereItsConditionFirstHoldsAndFillItsPlace) {
  const auto program = Tallies();
  const std::vector<int> paces = {1, 100, 25, 2, 0, 50, 1000, 3, 10, 7, 4, 1};
  std::vector<std::string> params(paces.size());
  std::ranges::transform(paces, params.begin(),
                         [](int pace) { return fmt::format("agents=10 pace={}", pace); });
  for (const std::uint32_t batch_size : {1, 4, 12}) {
    v1::Ensemble settings = Settings(100, "", batch_size);
    settings.set_warmup(20);
    settings.set_until("tally >= 1000");
    const EnsembleResults results = RunEnsemble(program, settings, Seeded(params));
    std::uint64_t total = 0;
    for (std::size_t i = 0; i < paces.size(); ++i) {
      const int expected = paces[i] == 0 ? 120 : (100 + paces[i] - 1) / paces[i];
      const v1::RunReport& run = results.runs[i];
      EXPECT_EQ(run.last_step(), expected);
      EXPECT_EQ(run.until_met(), paces[i] > 0);
      EXPECT_THAT(run.steps(), testing::ElementsAre(expected));
      EXPECT_THAT(run.stats(), testing::ElementsAre(10 * paces[i] * expected));
      EXPECT_EQ(run.hash(), Sim(program, params[i], {.seed = i}).Step(expected).Hash());
      total += expected;
    }
    EXPECT_EQ(results.progress.back().steps_done(), total);
    if (batch_size != 4) continue;
    // The first run takes 100 steps, and two others have left by step 32. Newcomers join it there.
    const auto joined = std::ranges::find_if(results.progress, [](const v1::EnsembleProgress& it) {
      return it.steps_done() == 32 + 1 + 4 + 32 + 4;
    });
    ASSERT_NE(joined, results.progress.end());
    EXPECT_EQ(joined->batch_size(), 4);
    EXPECT_EQ(joined->dispatches(), results.progress[1].dispatches());
  }
}

TEST(Ensembles, EndAtTheStartIfTheConditionHoldsThere) {
  v1::Ensemble settings = Settings(5);
  settings.set_until("tally<1");
  for (const v1::RunReport& run : RunEnsemble(Tallies(), settings, Seeded({"", ""})).runs) {
    EXPECT_TRUE(run.until_met());
    EXPECT_THAT(run.steps(), testing::ElementsAre(0));
  }
}

TEST(Ensembles, FollowKeyframesThatChangeSizesAndCommandsThatReset) {
  v1::Ensemble settings = Settings(30, "agents=110");
  v1::Keyframe& keyframe = *settings.mutable_scene()->add_keyframes();
  keyframe.set_step(10);
  *keyframe.mutable_params() = ParseValues("agents=160 noise=0.5");
  v1::Command& restart = *settings.mutable_scene()->add_commands();
  restart.set_step(14);
  restart.mutable_restart();
  const auto runs = Seeded({"noise=3", "agents=120", "speed=0.2", "agents=160"});
  const EnsembleResults results = RunEnsemble(BuiltIn("vicsek"), settings, runs);
  EXPECT_EQ(results.progress.back().steps_done(), 4 * 30);

  for (const v1::EnsembleRun& run : runs) {
    v1::Scene scene =
        engine::WithOverrides(settings.scene(), run.params(), BuiltIn("vicsek")->description());
    scene.set_seed(run.seed());
    gpu::CommandList commands(DefaultMachine().device);
    engine::Simulation alone(BuiltIn("vicsek"), scene, commands);
    for (int step = 1; step <= 30; ++step) {
      alone.Step(commands);
      if (step == 14) alone.Apply(restart, commands);
    }
    const auto hash = alone.MeasureHash(commands);
    RunOnDevice(commands);
    EXPECT_EQ(results.runs[run.seed()].hash(), hash());
    EXPECT_EQ(results.runs[run.seed()].last_step(), 16);
  }
}

// With `stray`, it reads and writes far outside its table and the layers of its grid.
TEST(Ensembles, KeepAWorldThatStraysOutOfTheOthers) {
  const auto program = CompileModel(SampleModel(R"(
    step = [{ function = 'read' }, { function = 'write' }]
    fields = { position = { type = 'vec2' }, seen = { type = 'uint' } }
    tables.marks = { type = 'uint', size = 'agents' }
    grids.counts = { type = 'uint', size = [2, 2] }
    parameters.stray = { type = 'int', default = 0, min = 0, max = 1 })",
                                                R"(
    int reach() { return 40 * params.stray; }
    void read(inout Agent a) {
      for (int i = -reach(); i <= reach(); ++i) {
        a.seen += marks[int(a.id) + i] + counts_at(ivec2(0), uint(i)) + uint(marks.length());
      }
    }
    void write(inout Agent a) {
      for (int i = -reach(); i <= reach(); ++i) {
        atomicAdd(marks[int(a.id) + i], 1u);
        add_counts(ivec2(0), uint(i), 1u);
      }
    })"));
  const std::vector<std::string> params = {"agents=5", "agents=6 stray=1", "agents=7"};
  const EnsembleResults results = RunEnsemble(program, Settings(4), Seeded(params));
  EXPECT_EQ(results.Hashes(), HashesAlone(program, params, 4));
  EXPECT_EQ(results.LargestBatch(), 3);
}

TEST(Ensembles, GoOnWithoutARunThatIsRefused) {
  const auto hashes =
      RunEnsemble(BuiltIn("vicsek"), Settings(3), Seeded({"", "noise=-1", ""})).Hashes();
  const auto alone = HashesAlone(BuiltIn("vicsek"), {"", "", ""}, 3);
  EXPECT_THAT(hashes, testing::ElementsAre(alone[0], testing::HasSubstr("noise"), alone[2]));
}

TEST(Ensembles, GoOnWithoutARunThatFails) {
  if (!DriverCutsLoops()) GTEST_SKIP() << "no run can fail on this driver";
  const auto program = CompileModel(SampleModel(R"(
    step = [{ function = 'slow' }]
    fields = { position = { type = 'vec2' }, sum = { type = 'float' } }
    parameters.laps = { type = 'int', default = 3, min = 0, max = 100000 })",
                                                R"(
    void slow(inout Agent a) { for (int i = 0; i < params.laps; ++i) a.sum += random(); })"));
  const auto hashes = RunEnsemble(program, Settings(3), Seeded({"", "laps=70000", ""})).Hashes();
  const auto alone = HashesAlone(program, {"", "", ""}, 3);
  EXPECT_THAT(hashes, testing::ElementsAre(
                          alone[0], testing::HasSubstr("a loop in 'slow' was cut off"), alone[2]));
}

// Its pass is switched on in the fourth step, so the runs have reported samples by then.
TEST(Ensembles, DoRunsAgainOneByOneIfAKernelCannotBeStacked) {
  const auto program = CompileModel(SampleModel(R"(
    step = [{ function = 'mark', when = 'marking' }]
    fields = { position = { type = 'vec2' }, sum = { type = 'float' } }
    stats.sum = { reduce = 'sum' }
    parameters.marking = { type = 'bool', default = false })",
                                                R"(
    #define PUSHED constants
    float side(uint axis) { return PUSHED.world_size[axis]; }
    void mark(inout Agent a) { a.sum += side(a.id) / 50.0; }
    float stat_sum(Agent a) { return a.sum; })"));
  v1::Ensemble settings = Settings(5);
  settings.set_every(1);
  v1::Command& command = *settings.mutable_scene()->add_commands();
  command.set_step(3);
  *command.mutable_parameters()->mutable_params() = ParseValues("marking=true");
  const EnsembleResults results = RunEnsemble(program, settings, Seeded({"", "", ""}));
  EXPECT_EQ(results.LargestBatch(), 3);
  EXPECT_EQ(results.progress.back().batch_size(), 1);
  for (const v1::RunReport& run : results.runs) {
    EXPECT_EQ(run.hash(),
              Sim(program, "", {.seed = run.run()}).Step(3).Apply(command).Step(2).Hash());
    EXPECT_THAT(run.steps(), testing::ElementsAre(1, 2, 3, 4, 5));
    EXPECT_THAT(run.stats(), testing::ElementsAre(0, 0, 0, 2, 4));
  }
}

TEST(Ensembles, ARunThatIsBegunAgainHasNotMetItsCondition) {
  v1::Ensemble settings = Settings(5);
  settings.set_until("tally > 2");
  const ensemble::Plan plan(Tallies(), settings);
  const auto outcome = std::make_shared<ensemble::Outcome>();
  outcome->report.set_until_met(true);
  ensemble::RunList runs;
  runs.Add(RunOf(0));
  EXPECT_FALSE(ensemble::Newcomer(plan, runs, outcome, /*stacked=*/true).run->over());
}

TEST(Ensembles, BatchSmallRunsThatStandBetweenLargeOnes) {
  std::vector<std::string> params(8, "agents=10");
  for (std::size_t i = 0; i < params.size(); i += 2) params[i] = "agents=200000";
  const Limits limits{.gpu_memory_mib = (DefaultMachine().device.used_bytes() >> 20) + 16};
  const auto program =
      std::make_shared<engine::Program>(DefaultMachine().device, Tallies()->definition, limits);
  const EnsembleResults results = RunEnsemble(program, Settings(1), Seeded(params));
  EXPECT_EQ(results.Hashes(), HashesAlone(program, params, 1));
  EXPECT_EQ(results.LargestBatch(), 4);
}

TEST(Ensembles, DrawTheRunsThatAskForIt) {
  const std::string size = "agents=700 width=61 height=47";
  v1::Ensemble settings = Settings(6, size);
  settings.mutable_view()->set_width(48);
  settings.mutable_view()->set_height(32);
  auto runs = Seeded(std::vector<std::string>(12));
  for (std::size_t i = 1; i < runs.size(); ++i) runs[i].set_picture(true);
  const EnsembleResults results = RunEnsemble(BuiltIn("physarum"), settings, runs);
  EXPECT_EQ(results.runs[0].picture(), "");
  for (const std::uint64_t seed : {1, 11}) {
    const formats::Bitmap drawn =
        formats::DecodePicture(results.runs[seed].picture(), formats::Bitmap::Kind::kRgba, "run");
    EXPECT_EQ(drawn.values, Sim("physarum", size, {.seed = seed}).Step(6).Draw(48, 32).rgba);
  }
}

}  // namespace
}  // namespace throng::test
