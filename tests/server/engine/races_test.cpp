// What a checked model is told about races, and what a guarded one cannot reach.

#include "server/core/shader_check_report.h"
#include "server/manifest/load_model.h"
#include "server/passes/primitives.h"
#include "tests/server/engine/sample_model.h"

namespace throng::test {
namespace {

using testing::HasSubstr;

constexpr const char* kManifest = R"(
  species = ["a", "b"]
  step = [{ function = "act" }, { function = "tend", over = "heat" }]
  fields.value = { type = "float" }
  grids.heat = { type = "float", size = [8, 8] }
  grids.marks = { type = "uint", size = [8, 8], per = "species" }
  tables.counts = { type = "uint", size = 64 }
  tables.spots = { type = "vec4", size = 64 }
  parameters.first = { type = "float", per = "species", default = [1, 2], min = 0, max = 9 }
  parameters.second = { type = "float", default = 7, min = 0, max = 9 }
)";

// The agents' statement is on line 2, and the texels' on line 5.
Sim Stepped(const std::string& agents, const std::string& texels, model::TrustLevel trust) {
  const std::string rules = fmt::format(
      "void act(inout Agent a) {{\n{}\n}}\nvoid tend(ivec2 texel) {{\n{}\n}}", agents, texels);
  Sim sim(std::make_shared<engine::Program>(
              DefaultMachine().device,
              model::LoadModel("sample", SampleModel(kManifest, rules), engine::Primitives()),
              kPatient, trust),
          "agents=64");
  sim.Step();
  return sim;
}

std::string MistakeOf(const std::string& agents, const std::string& texels = "") {
  const Sim sim = Stepped(agents, texels, model::TrustLevel::kChecked);
  std::optional<engine::ShaderCheckReport> report;
  sim.Run([&](auto& commands) {
    report.emplace(sim.simulation().definition(), sim.simulation().ContextFor(commands));
  });
  return report ? report->Describe() : "not read";
}

TEST(Races, AreReportedAtTheirLine) {
  const std::map<std::string, std::string> races = {
      {"counts[3] = a.id;", "the entry 3 of the table 'counts'"},
      {"atomicCompSwap(counts[4], 0u, a.id + 1u);", "the entry 4 of the table 'counts'"},
      {"spots[5].y += 1.0;", "the entry 5 of the table 'spots'"},
      {"atomicAdd(counts[0], 1u); a.value = float(counts[0]);", "the table 'counts'"},
      {"store_heat(ivec2(2, 3), heat_at(ivec2(2, 3)) + 1.0);", "texel (2, 3) of the grid 'heat'"},
      {"add_marks(ivec2(1), 1u, 1u); raise_marks(ivec2(1), 1u, a.id);", "the grid 'marks'"}};
  for (const auto& [statement, place] : races) {
    EXPECT_THAT(MistakeOf(statement),
                testing::AllOf(HasSubstr("rules.glsl:2: "), HasSubstr(place)));
  }
  EXPECT_THAT(MistakeOf("", "store_heat(texel, heat_at((texel + 1) % 8));"),
              testing::AllOf(HasSubstr("rules.glsl:5: "), HasSubstr("the grid 'heat'")));
}

TEST(Races, AreNotMadeUp) {
  EXPECT_EQ(
      MistakeOf("counts[a.row] += 1u; spots[a.row / 4u][a.row % 4u] += 1.0; "
                "store_heat(ivec2(0), 1.0); "
                "add_marks(ivec2(1), 0u, 1u); raise_marks(ivec2(1), 1u, a.id);",
                "store_heat(texel, heat_at(texel) + spots[0].x); spots[1] = vec4(1, 2, 3, 4); "
                "atomicAdd(counts[0], counts[1]);"),
      "");
}

TEST(Guards, KeepAModelInsideItsArraysAndImages) {
  const Sim sim = Stepped(
      "a.value = params.first[1u + a.id] + heat_at(ivec2(a.id + 1u << 20, -9)); "
      "store_heat(ivec2(a.id << 16, 8), 5.0); add_marks(ivec2(0), 2u + a.id, 1u);",
      "", model::TrustLevel::kGuarded);
  EXPECT_THAT(sim.Agents().at("value"), testing::Each(2));
  EXPECT_THAT(sim.Grid("heat"), testing::Each(0));
  EXPECT_THAT(sim.Grid<std::uint32_t>("marks"), testing::Each(0));
}

}  // namespace
}  // namespace throng::test
