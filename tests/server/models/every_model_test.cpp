// What every built-in model and every example must do. A new model joins this suite by existing.

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numeric>
#include <optional>

#include "server/base/name_lookup.h"
#include "server/formats/checkpoint_file.h"
#include "server/manifest/stats.h"
#include "server/program/motion_precision.h"
#include "server/recovery/data_directory.h"
#include "tests/server/ensembles.h"

namespace throng::test {
namespace {

using Parameter = v1::Parameter;

std::vector<std::string> ModelNames() {
  std::vector<std::string> names;
  for (const auto& [name, files] : model::BuiltInModelFolders()) names.push_back(name);
  return names;
}

std::vector<std::string> ExampleNames() {
  std::vector<std::string> names;
  for (const auto& folder : std::filesystem::directory_iterator(EXAMPLES_FOLDER)) {
    if (folder.is_directory()) names.push_back(folder.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

std::string Text(const google::protobuf::Value& value) {
  if (value.has_list_value()) return Text(value.list_value().values(0));
  if (value.has_bool_value()) return value.bool_value() ? "true" : "false";
  return value.has_string_value() ? value.string_value() : fmt::format("{}", value.number_value());
}

std::string Joined(const google::protobuf::RepeatedField<double>& numbers) {
  std::string text;
  for (const double number : numbers) text += fmt::format("{}{}", text.empty() ? "" : ",", number);
  return text;
}

// Both ends of a number's range, or every value of anything else that has few.
std::vector<std::string> Extremes(const Parameter& parameter) {
  if (parameter.type() == Parameter::TYPE_BOOL) return {"false", "true"};
  if (parameter.type() == Parameter::TYPE_COLOUR) return {"#000000", "#ffffff"};
  if (!parameter.choices().empty()) return {parameter.choices().begin(), parameter.choices().end()};
  return {Joined(parameter.min()), Joined(parameter.max())};
}

class EveryModel : public testing::TestWithParam<std::string> {
 protected:
  const v1::Model& Model() const { return DefaultMachine().library.model(GetParam()); }

  // The model's scene, shrunk to about a thousand agents at most, at the same density.
  std::string Small() const {
    const model::Parameters preset(Model(), Model().software_preset());
    const double agents = preset.Size(fmt::format("{}", fmt::join(NamesOf(Model().kinds()), "+")));
    // A network or a floor plan costs by its area, however few agents it has.
    const bool plan = FindNamed(Model().inputs(), "exits") != nullptr;
    const double share = std::min(Model().has_network() ? 0.1 : plan ? 0.25 : 1.0, 1111 / agents);
    if (share == 1) return "";
    std::string params = plan ? "detail=4 " : "";
    for (const std::string& kind : NamesOf(Model().kinds())) {
      params += fmt::format("{}={} ", kind, std::ceil(share * preset.Size(kind)));
    }
    if (FindNamed(Model().parameters(), "capacity")) {
      params += fmt::format("capacity={} ", std::ceil(share * preset.Size("capacity")));
    }
    for (const std::string name : {"width", "height"}) {
      if (!FindNamed(Model().parameters(), name)) continue;
      const double side = preset.Size(name) * std::pow(share, 1.0 / Model().dimensions());
      params += fmt::format("{}={} ", name, std::ceil(side));
    }
    return params;
  }

  Sim Make(const std::string& params = "", Machine* machine = nullptr,
           std::uint64_t seed = 7) const {
    return Sim(GetParam(), Small() + params,
               {.preset = Model().software_preset(), .seed = seed, .machine = machine});
  }

  // Steps with each tool held in turn, so that the tools' parameters count too.
  std::string Exercise(Sim& sim, int steps) const {
    const v1::Simulation description = sim.Describe();
    for (const v1::Tool& tool : Model().tools()) {
      sim.Point(tool.name(), 0.4 * description.world_size(0), 0.4 * description.world_size(1));
      sim.Step(4).Point("");
    }
    return sim.Step(steps).Hash();
  }

  // Runs that differ in seed, in their number of agents, in a parameter and in which passes they
  // have.
  std::vector<std::string> Mixture() const {
    const auto small =
        model::Parameters(Model(), Model().software_preset()).With(ParseValues(Small()));
    std::string nudged;
    std::string switched;
    for (const Parameter& parameter : Model().parameters()) {
      if (parameter.kind() == Parameter::KIND_LOOK) continue;
      if (parameter.type() == Parameter::TYPE_BOOL) switched += parameter.name() + "=true ";
      if (parameter.type() != Parameter::TYPE_FLOAT || parameter.per() || !nudged.empty()) continue;
      nudged = fmt::format("{}={} ", parameter.name(), 0.9 * small.Size(parameter.name()));
    }
    const std::string& kind = Model().kinds(0).name();
    const std::string fewer = fmt::format("{}={} ", kind, std::ceil(0.9 * small.Size(kind)));
    return {"", kind + "=128 ", nudged, switched + fewer, kind + "=101 " + nudged, fewer, switched};
  }

  // Turns on what the parameter needs to have any effect.
  std::string Prerequisites(const Parameter& parameter) const {
    if (parameter.when().empty()) return "";
    return Prerequisites(GetNamed(Model().parameters(), parameter.when(), "parameter")) +
           parameter.when() + "=true ";
  }

  // The largest sizes are past what a test can run; other tests see them refused.
  std::vector<std::string> Trials(const Parameter& parameter) const {
    std::vector<std::string> values = Extremes(parameter);
    const auto too_large = [&](const std::string& value) {
      const std::string change = fmt::format("{}={}", parameter.name(), value);
      const auto program = DefaultMachine().library.Compile(GetParam());
      try {
        const auto parameters = model::Parameters(Model(), Model().software_preset())
                                    .With(ParseValues(Small() + Prerequisites(parameter) + change));
        engine::MotionIn(*program, parameters).Check();
        std::uint64_t bytes = 0;
        const engine::Layout layout = program->StateLayout(parameters);
        engine::Storage().CheckFits(program->device, program->limits, layout);
        for (const auto& [name, allocation] : layout) bytes += allocation.bytes();
        return bytes > std::uint64_t{1} << 27;
      } catch (const Error&) {
        return true;  // It is past the device or floats, or takes a count that follows it too far.
      }
    };
    if (parameter.type() == Parameter::TYPE_INT || parameter.type() == Parameter::TYPE_FLOAT) {
      values.push_back(fmt::format("{}", std::min(parameter.max(0), parameter.min(0) + 7)));
    }
    if (parameter.name() == "crowd_limit") values.emplace_back("1");
    if (parameter.name() == Model().capacity()) {
      const auto small =
          model::Parameters(Model(), Model().software_preset()).With(ParseValues(Small()));
      values.push_back(fmt::format("{}", small.Size("agents")));
    }
    std::erase_if(values, too_large);
    return values;
  }
};

int DriverThreads() {
  const std::filesystem::directory_iterator threads("/proc/self/task");
  return static_cast<int>(std::distance(begin(threads), end(threads)));
}

TEST(Machines, ReallyDifferInTheirThreads) {
  const int before = DriverThreads();
  MachineWith(2);
  const int few = DriverThreads() - before;
  MachineWith(9);
  EXPECT_GE(DriverThreads() - before - few, few + 7);
}

TEST_P(EveryModel, HashIgnoresThreadsAndKernelVariants) {
  Sim one = Make("", &MachineWith(1));
  Sim eight = Make("", &MachineWith(8));
  Sim gpu_kernels = Make("", &MachineWith(8, true));
  const std::string expected = Exercise(one, 40);
  EXPECT_EQ(Exercise(eight, 40), expected);
  EXPECT_EQ(Exercise(gpu_kernels, 40), expected);
  EXPECT_EQ(eight.Stats(), one.Stats());
  EXPECT_TRUE(eight.Draw(96, 64) == one.Draw(96, 64));
  EXPECT_TRUE(gpu_kernels.Draw(96, 64) == one.Draw(96, 64));
}

TEST_P(EveryModel, HashAndPictureIgnoreSlicing) {
  Sim whole = Make();
  Sim sliced(GetParam(), Small(), {.preset = Model().software_preset(), .seed = 7, .sliced = true});
  EXPECT_EQ(sliced.Step(3).Hash(), whole.Step(3).Hash());
  EXPECT_TRUE(sliced.Draw(96, 64) == whole.Draw(96, 64));
}

TEST_P(EveryModel, EachWorldOfAnEnsembleIsAsItWouldBeAlone) {
  constexpr int kSteps = 34;
  v1::Ensemble settings;
  settings.set_steps(kSteps);
  v1::Scene& scene = *settings.mutable_scene();
  scene.set_preset(Model().software_preset());
  *scene.mutable_params() = ParseValues(Small());
  for (const v1::Tool& tool : Model().tools()) {
    v1::Command& press = *scene.add_commands();
    press.set_step(std::uint64_t{2} * scene.commands_size());
    press.mutable_pointer()->set_tool(tool.name());
    press.mutable_pointer()->set_x(5);
    press.mutable_pointer()->set_y(4);
  }

  std::vector<v1::EnsembleRun> runs;
  std::vector<std::string> hashes;
  std::vector<std::map<std::string, double>> stats;
  for (const std::string& params : Mixture()) {
    runs.push_back(RunOf(runs.size(), params));
    Sim alone = Make(params, nullptr, runs.back().seed());
    for (const v1::Command& press : scene.commands()) alone.Step(2).Apply(press);
    hashes.push_back(alone.Step(kSteps - 2 * scene.commands_size()).Hash());
    stats.push_back(alone.Stats());
  }

  const auto program = DefaultMachine().library.Compile(GetParam());
  settings.set_batch_size(runs.size());
  const EnsembleResults together = RunEnsemble(program, settings, runs);
  ASSERT_EQ(together.Hashes(), hashes);
  // None had to be done again by itself.
  EXPECT_EQ(together.LargestBatch(), runs.size());
  EXPECT_EQ(together.progress.back().steps_done(), kSteps * runs.size());
  const std::vector<std::string> keys = model::StatKeysOf(Model());
  for (std::size_t run = 0; run < runs.size(); ++run) {
    for (std::size_t i = 0; i < keys.size(); ++i) {
      EXPECT_THAT(together.runs[run].stats(i),
                  testing::NanSensitiveDoubleEq(stats[run].at(keys[i])));
    }
  }

  // In another order, in smaller batches, and with the kernels of a GPU.
  std::ranges::reverse(runs);
  std::ranges::reverse(hashes);
  settings.set_batch_size(4);
  const auto for_gpu = MachineWith(8, true).library.Compile(GetParam());
  const EnsembleResults in_parts = RunEnsemble(for_gpu, settings, runs);
  EXPECT_EQ(in_parts.Hashes(), hashes);
  EXPECT_EQ(in_parts.LargestBatch(), 4);
}

TEST_P(EveryModel, HashIgnoresBatchingAndWatching) {
  Sim watched = Make();
  for (int step = 0; step < 40; ++step) {
    watched.Step();
    if (step % 7 != 0) continue;
    watched.Draw(40, 30);
    watched.Stats();
    watched.Agents(Model().kinds(0).name());
  }
  EXPECT_EQ(watched.Hash(), Make().Step(40).Hash());
}

TEST_P(EveryModel, SeedsDifferAndResetReturnsToTheStart) {
  Sim sim = Make();
  const std::string start = sim.Hash();
  // Tools may turn parameters on.
  v1::Command reset;
  *reset.mutable_parameters()->mutable_params() = sim.Describe().params();
  reset.mutable_parameters()->set_reset(true);
  const std::string later = Exercise(sim, 5);
  EXPECT_NE(later, start);
  EXPECT_EQ(sim.Apply(reset).Hash(), start);
  EXPECT_EQ(Exercise(sim, 5), later);
  EXPECT_NE(Make("", nullptr, 8).Hash(), start);
  EXPECT_NE(Make("", nullptr, 7 + (std::uint64_t{1} << 32)).Hash(), start);
}

TEST_P(EveryModel, StaysFiniteAtTheEndsOfEveryRange) {
  for (const Parameter& parameter : Model().parameters()) {
    if (parameter.kind() == Parameter::KIND_LOOK) continue;
    for (const std::string& value : Trials(parameter)) {
      SCOPED_TRACE(parameter.name() + "=" + value);
      Sim sim = Make(Prerequisites(parameter) + parameter.name() + "=" + value);
      Exercise(sim, 4);
      bool extinct = false;
      for (const v1::AgentKind& kind : Model().kinds()) {
        for (const auto& [column, values] : sim.Agents(kind.name())) {
          extinct |= values.empty();
          EXPECT_TRUE(std::ranges::all_of(values, [](double v) { return std::isfinite(v); }))
              << column;
        }
      }
      // The mean of nothing is NaN.
      for (const auto& [stat, figure] : sim.Stats()) {
        EXPECT_TRUE(std::isfinite(figure) || (extinct && std::isnan(figure))) << stat;
      }
    }
  }
}

TEST_P(EveryModel, EverySimulationParameterChangesTheHash) {
  // The test above has validated the same trials.
  const auto hash_after = [&](int steps, const std::string& change) {
    Sim sim = Make(change, &FastMachine());
    return Exercise(sim, steps);
  };
  std::map<std::pair<int, std::string>, std::string> unchanged;
  // Some rules need time to come into play.
  for (const Parameter& parameter : Model().parameters()) {
    if (parameter.kind() == Parameter::KIND_LOOK) continue;
    const auto matters_within = [&](int steps) {
      const std::string base = Prerequisites(parameter);
      std::string& plain = unchanged[{steps, base}];
      if (plain.empty()) plain = hash_after(steps, base);
      return std::ranges::any_of(Trials(parameter), [&](const std::string& value) {
        return value != Text(parameter.initial()) &&
               hash_after(steps, base + parameter.name() + "=" + value) != plain;
      });
    };
    // Some need the values of a preset, such as those of a maze.
    const auto matters_in = [&](const v1::Preset& preset) {
      const auto hash_with = [&](const std::string& value) {
        return Sim(GetParam(), Small() + parameter.name() + "=" + value,
                   {.preset = preset.name(), .machine = &FastMachine()})
            .Step(4)
            .Hash();
      };
      const std::vector<std::string> values = Trials(parameter);
      return values.size() > 1 && hash_with(values.front()) != hash_with(values.back());
    };
    EXPECT_TRUE(matters_within(4) || std::ranges::any_of(Model().presets(), matters_in) ||
                matters_within(300) || matters_within(1000))
        << parameter.name() << " is dead";
  }
}

TEST_P(EveryModel, EveryLookParameterChangesThePictureAlone) {
  Sim sim = Make();
  Exercise(sim, 40);
  // In one place, each brush has painted over the last.
  for (int i = 0; Model().has_network() && i < Model().tools_size(); ++i) {
    const double x = sim.Describe().world_size(0) * (i + 0.5) / Model().tools_size();
    sim.Point(Model().tools(i).name(), x, 3).Step().Point("");
  }
  const model::Values chosen = sim.Describe().params();
  const Pixels usual = sim.Draw(320, 180);
  for (const Parameter& parameter : Model().parameters()) {
    // The darkroom is the same for all models, and has tests of its own.
    if (parameter.kind() != Parameter::KIND_LOOK || parameter.group() == "Darkroom") continue;
    std::optional<Sim> special;
    if (!parameter.when().empty()) Exercise(special.emplace(Make(Prerequisites(parameter))), 40);
    Sim& shown = special ? *special : sim;
    const Pixels plain = special ? special->Draw(320, 180) : usual;
    const std::string before = shown.Hash();
    EXPECT_TRUE(std::ranges::any_of(
        Extremes(parameter),
        [&](const std::string& value) {
          return shown.Set(parameter.name() + "=" + value).Draw(320, 180) != plain;
        }))
        << parameter.name() << " is dead";
    EXPECT_EQ(shown.Hash(), before) << parameter.name();
    v1::Command restore;
    *restore.mutable_parameters()->mutable_params() = chosen;
    sim.Apply(restore);
  }
}

TEST_P(EveryModel, GoesOnFromACheckpointAsIfUnbroken) {
  Sim unbroken = Make();
  Exercise(unbroken, 37);
  Sim resumed(unbroken.Save(), MachineWith(8, true));
  EXPECT_EQ(resumed.Hash(), unbroken.Hash());
  EXPECT_EQ(resumed.Stats(), unbroken.Stats());
  EXPECT_TRUE(resumed.Draw(96, 64) == unbroken.Draw(96, 64));
  EXPECT_EQ(Exercise(resumed, 30), Exercise(unbroken, 30));
  EXPECT_TRUE(resumed.Draw(96, 64) == unbroken.Draw(96, 64));
}

// The fixtures stand for what users have stored. Never replace one: add a migration.
TEST_P(EveryModel, OpensItsPermanentCheckpointWhole) {
  const std::string file = engine::DataDirectory::Read(
      fmt::format("{}/checkpoints/{}-v1.throng", FIXTURES_FOLDER, GetParam()));
  const auto contents = [](const std::string& bytes) {
    formats::CheckpointReader reader(bytes, "the fixture");
    std::map<std::string, std::string> named = {
        {"step", std::to_string(reader.header().state().step())}};
    for (const auto& [key, value] : reader.header().state().params())
      named[key] = value.DebugString();
    for (const v1::Array& array : reader.header().state().arrays()) {
      std::string& values = named[array.name()];
      values.resize(std::reduce(array.shape().begin(), array.shape().end(), std::uint64_t{4},
                                std::multiplies()));
      reader.Read(std::as_writable_bytes(std::span(values)));
    }
    return named;
  };
  Sim sim(file, DefaultMachine());
  auto opened = contents(sim.Save());
  for (const auto& [name, values] : contents(file)) EXPECT_TRUE(opened[name] == values) << name;
  EXPECT_EQ(sim.Step(3).Describe().step(), 140);
}

TEST_P(EveryModel, AgentsSurviveARoundTrip) {
  for (const std::string& kind : NamesOf(Model().kinds())) {
    const Table agents = Make().Step(10).Agents(kind);
    EXPECT_EQ(Make("", nullptr, 99).WriteAgents(agents, kind).Agents(kind), agents);
  }
}

// Guards may change the code of a kernel, but never its result.
TEST_P(EveryModel, GivesTheSameHashAsAnUploadedCopy) {
  const engine::ModelLibrary& library = DefaultMachine().library;
  v1::ModelSource source = library.SourceOf(GetParam());
  source.set_name("copy");
  Sim copy(library.Compile(source, /*checked=*/false), Small(),
           {.preset = Model().software_preset(), .seed = 7});
  Sim original = Make();
  EXPECT_EQ(Exercise(copy, 10), Exercise(original, 10));
}

TEST_P(EveryModel, ExplainsItself) {
  EXPECT_FALSE(Model().summary().empty());
  EXPECT_FALSE(Model().credit().empty());
  EXPECT_FALSE(Model().benchmarks().empty());
  for (const Parameter& parameter : Model().parameters()) {
    EXPECT_FALSE(parameter.help().empty() || parameter.group().empty()) << parameter.name();
  }
  for (const v1::Stat& stat : Model().stats()) EXPECT_FALSE(stat.help().empty()) << stat.name();
  for (const v1::Preset& preset : Model().presets())
    EXPECT_FALSE(preset.help().empty()) << preset.name();
}

INSTANTIATE_TEST_SUITE_P(BuiltIn, EveryModel, testing::ValuesIn(ModelNames()),
                         [](const auto& test) { return test.param; });
INSTANTIATE_TEST_SUITE_P(Example, EveryModel, testing::ValuesIn(ExampleNames()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace throng::test
