// State that takes many buffers: agents with many fields, and a table that goes on in a second.

#include <regex>

#include "server/manifest/load_model.h"
#include "server/passes/primitives.h"
#include "tests/server/engine/sample_model.h"
#include "tests/server/harness.h"

namespace throng::test {
namespace {

// Agents stand one apart in a row. Each field but the position becomes the sum of the neighbours'.
model::Files ManyFields(int fields) {
  std::string declared;
  std::string start;
  std::string sums;
  for (int i = 1; i < fields; ++i) {
    declared += fmt::format("f{} = {{ type = 'float' }}\n", i);
    start += fmt::format("agent.f{0} = float({0}u * agent.id);\n", i);
    sums += fmt::format("agent.f{0} += other.f{0};\n", i);
  }
  return SampleModel(R"(start = [{ function = "start" }]
step = [{ function = "gather", primitive = "neighbours", radius = 1.5 }]
[fields]
position = { type = "vec2" }
)" + declared,
                     fmt::format(R"(
void start(inout Agent agent) {{ agent.position = vec2(agent.id, 0);
{} }}
void gather(inout Agent agent) {{ for_each_neighbour(other, 1.5) {{ {} }} }})",
                                 start, sums));
}

TEST(ManyFields, AModelWithTwentyFourCanSearch) {
  for (const auto trust : {model::TrustLevel::kGuarded, model::TrustLevel::kChecked}) {
    const auto program = std::make_shared<engine::Program>(
        DefaultMachine().device, model::LoadModel("sample", ManyFields(24), engine::Primitives()),
        kPatient, trust);
    const Table agents = Sim(program, "agents=50").Step().Agents();
    for (int i = 1; i < 24; ++i) {
      // Its own, and those of the ids before and after.
      EXPECT_EQ(agents.at(fmt::format("f{}", i))[20], 3 * 20 * i);
    }
  }
}

TEST(ManyFields, MoreThanTheDeviceAllowsAreRefusedWithTheFigures) {
  const std::string error = ErrorOf([] { CompileModel(ManyFields(100)); });
  if (error == "no error") GTEST_SKIP() << "this device allows as many as a model can have";
  EXPECT_THAT(error, testing::ContainsRegex("uses [0-9]{3} fields.*this device allows a pass"));
}

TEST(LongTables, TrailsLookTheSameWhenTheyGoOnInASecondTable) {
  model::Files files = model::BuiltInModelFolders().at("boids");
  // In the middle of a boid's ring.
  files["model.toml"] =
      std::regex_replace(files["model.toml"], std::regex("1_?073_?217_?536"), "403");
  Sim split(CompileModel(files), "agents=100");
  EXPECT_EQ(split.TableValues("trail").size(), 403);
  EXPECT_EQ(split.TableValues("more_trail").size(), 397);
  EXPECT_EQ(split.Step(40).Draw(320, 180), Sim("boids", "agents=100").Step(40).Draw(320, 180));
}

TEST(LongTables, TheMostBoidsNeedNoBufferOfFourGibibytes) {
  const auto program = DefaultMachine().library.Compile("boids");
  const model::Parameters most =
      model::Parameters(program->description()).With(ParseValues("agents=250000000"));
  for (const auto& [name, allocation] : program->StateLayout(most)) {
    // What NVIDIA's drivers allow for one allocation.
    EXPECT_LE(allocation.bytes(), 0xffe00000) << name;
  }
}

}  // namespace
}  // namespace throng::test
