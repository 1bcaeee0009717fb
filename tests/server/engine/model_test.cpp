// Manifests, parameters and compilation.

#include "server/manifest/load_model.h"
#include "server/passes/primitives.h"
#include "tests/server/engine/sample_model.h"

namespace throng::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

const v1::Model& Physarum() { return DefaultMachine().library.model("physarum"); }

model::Values After(const std::string& assignments) {
  return model::Parameters(Physarum()).With(ParseValues(assignments)).values();
}

TEST(Manifest, MistakesAreNamedWithTheirLine) {
  // The sample's own part starts on line 3.
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"titel = 'x'", "model.toml:3: unknown key 'titel'; did you mean 'title'?"},
      {"\nrate = 'fast'", "model.toml:4: 'rate' must be a number"},
      {"title = ", "model.toml:3: "},
      {"[parameters.a]\ntype = 'flaot'",
       "model.toml:4: unknown type 'flaot'; did you mean 'float'?"},
      {"[parameters.a]\ntype = 'float'\ndefault = 1",
       "model.toml:3: a number needs 'min' and 'max'"},
      {"[parameters.a]\ntype = 'int'\ndefault = 9\nmin = 0\nmax = 5",
       "a must be a whole number from 0 to 5, not 9"},
      {"[parameters.'a; b']\ntype = 'bool'\ndefault = true",
       "the name 'a; b' must be lower snake case"},
      {"[presets.p]\nparams = { agnets = 2 }",
       "model.toml:3: unknown parameter 'agnets'; did you mean 'agents'?"},
      {"[grids.g]\ntype = 'float'\nsize = ['2 * side', 4]",
       "model.toml:3: unknown parameter 'side'"},
      {"step = [{ function = 'f', over = 'nothing' }]", "unknown value of 'over' 'nothing'"},
      {"step = [{ function = 'f', when = 'a' }]\n[parameters.a]\ntype = 'bool'\nkind = "
       "'look'\ndefault = true",
       "only draw passes can use the look parameter 'a'"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT(ErrorOf([&] {
                  model::LoadModel("sample", SampleModel(mistake.first), engine::Primitives());
                }),
                HasSubstr(mistake.second));
  }
}

TEST(Manifest, AKeyOfAnotherPrimitiveIsIgnoredUnlessThatOneObjects) {
  const auto error_of = [](const std::string& keys) {
    const model::Files files = SampleModel("step = [{ function = 'f', " + keys + " }]");
    return ErrorOf([&] { model::LoadModel("sample", files, engine::Primitives()); });
  };
  EXPECT_EQ(error_of("inflow = 'No Name'"), "no error");
  EXPECT_THAT(error_of("trace = 't'"), HasSubstr("'trace' is for splat passes in 3D"));
}

TEST(Manifest, APrimitiveNeedsNoMoreThanAName) {
  const model::Definition definition = model::LoadModel(
      "sample", SampleModel("step = [{ function = 'f', primitive = 'bare' }]"), {{.name = "bare"}});
  EXPECT_EQ(definition.manifest.step(0).primitive(), "bare");
}

TEST(Compiler, PointsAtTheModelsOwnLine) {
  const std::string manifest =
      "step = [{ function = 'f' }]\n[parameters.shine]\ntype = 'bool'\nkind = 'look'\ndefault = "
      "true";
  EXPECT_THAT(ErrorOf([&] {
                CompileModel(SampleModel(
                    manifest, "void f(inout Agent a) {\n\n  if (look.shine) return;\n}"));
              }),
              AllOf(HasSubstr("rules.glsl:3"), HasSubstr("'look'")));
  EXPECT_THAT(ErrorOf([&] { CompileModel(SampleModel(manifest, "#include \"../other.glsl\"\n")); }),
              HasSubstr("no such file"));
}

TEST(Passes, RunInOrderAsOftenAsDeclared) {
  const auto program =
      CompileModel(SampleModel(R"(start = [{ function = "count_up", over = "notes" }]
step = [{ function = "append", over = "once", repeat = "times" }, { function = "double_all", over = "notes", when = "twice" }]
tables.notes = { type = "uint", size = "times + 1" }
parameters.times = { type = "int", default = 2, min = 0, max = 9 }
parameters.twice = { type = "bool", default = false })",
                               R"(void count_up(uint i) { notes[i] = i; }
void append() { notes[0] = 10u * notes[0] + repetition + 1u; }
void double_all(uint i) { notes[i] *= 2u; })"));
  Sim sim(program, "");
  EXPECT_THAT(sim.Step().TableValues<std::uint32_t>("notes"), ElementsAre(12, 1, 2));
  // New agents do not start the table again.
  EXPECT_THAT(sim.Set("times=3 twice=on agents=5").Step().TableValues<std::uint32_t>("notes"),
              ElementsAre(24246, 2, 4, 0));
}

TEST(Parameters, LongerKeysRefineShorterOnes) {
  const model::Values values =
      After("attraction.1.2=0.3 attraction.1=0.2 attraction=0.1 speed=1,2,3");
  EXPECT_EQ(values.at("attraction.0.2").number_value(), 0.1);
  EXPECT_EQ(values.at("attraction.1.1").number_value(), 0.2);
  EXPECT_EQ(values.at("attraction.1.2").number_value(), 0.3);
  EXPECT_EQ(values.at("speed.2").number_value(), 3);
}

TEST(Parameters, TakeValuesAsPeopleTypeThem) {
  const model::Values values =
      After("background=255,0,128 colour.1=#A0B0C0 boundary=Reflect agents=1e3 light=[0,1,+2]");
  EXPECT_EQ(values.at("background").string_value(), "#ff0080");
  EXPECT_EQ(values.at("colour.1").string_value(), "#a0b0c0");
  EXPECT_EQ(values.at("boundary").string_value(), "reflect");
  EXPECT_EQ(values.at("agents").number_value(), 1000);
  EXPECT_EQ(values.at("light").list_value().values(2).number_value(), 2);
}

TEST(Parameters, RefusalsSayWhatIsValid) {
  const std::vector<std::pair<std::string, std::string>> refusals = {
      {"sped=1", "unknown parameter 'sped'; did you mean 'speed'?"},
      {"speed.3=1", "Valid: speed.0, speed.1, speed.2"},
      {"speed=1,5", "a list of 3 with one for each species, not a list of 2"},
      {"decay=nan", "decay must be a number from 0 to 1, not 'nan'"},
      {"decay=0,5", "decay must be a number from 0 to 1, not '0,5'"},
      {"agents=2.5", "agents must be a whole number from 1 to 250000000, not '2.5'"},
      {"boundary=open", "boundary must be one of wrap, reflect, not 'open'"},
      {"background=#12345g", "background must be a colour"},
      {"light=0,0,0", "light must be 3 numbers (from -1 to 1, from -1 to 1, from 0.1 to 2)"}};
  for (const auto& refusal : refusals)
    EXPECT_THAT(ErrorOf([&] { After(refusal.first); }), HasSubstr(refusal.second));
}

TEST(Parameters, MutationRedrawsSensorsAndAttractionAlone) {
  const model::Parameters defaults(Physarum());
  std::vector<double> angles;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const model::Parameters mutated = defaults.With(defaults.Mutation(seed));
    ASSERT_THAT(mutated.NamesThatDiffer(defaults),
                ElementsAre("sensor_angle", "sensor_distance", "attraction"));
    angles.push_back(mutated.values().at("sensor_angle.1").number_value());
  }
  EXPECT_THAT(std::ranges::min(angles), AllOf(testing::Ge(10), testing::Lt(20)));
  EXPECT_THAT(std::ranges::max(angles), AllOf(testing::Le(100), testing::Gt(90)));
}

TEST(Parameters, SizesWaitForAResetButAreCheckedAtOnce) {
  Sim sim("physarum", "agents=10 width=16 height=16");
  const std::string hash = sim.Step(3).Hash();
  EXPECT_THAT(ErrorOf([&] { sim.Set("decay=0.5 width=16000 height=16000"); }),
              HasSubstr("width = 16000, height = 16000 needs"));
  EXPECT_EQ(sim.Describe().params().at("decay").number_value(), 0.05);

  EXPECT_THAT(sim.Set("width=32").Describe().awaiting_reset(), ElementsAre("width"));
  EXPECT_EQ(sim.Hash(), hash);
  EXPECT_THAT(sim.Set("", true).Describe().world_size(), ElementsAre(32, 16));
}

}  // namespace
}  // namespace throng::test
