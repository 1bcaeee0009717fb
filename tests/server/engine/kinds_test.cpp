// Several kinds of agent, the types of their fields, and reading them by id.

#include <algorithm>
#include <cmath>

#include "server/simulation/reload.h"
#include "tests/server/engine/model_suite.h"

namespace throng::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

model::Files FarmFiles() {
  return {{"model.toml", R"(world = { size = [40, 30], boundary = "wrap" }
step = [
  { function = "look_round", primitive = "neighbours", among = ["foxes", "hens"], radius = 3 },
  { function = "look_out", primitive = "neighbours", among = "foxes", radius = 4 },
  { function = "aim", primitive = "nearest", among = "hens", count = "one" },
  { function = "lay", when = "laying" },
  { function = "follow" },
]
[kinds.foxes]
singular = "fox"
count = 150
fields = { foxes = { type = "uint" }, hens = { type = "uint" }, prey = { type = "uint" } }
[kinds.hens]
count = 300
capacity = 400
fields = { foxes = { type = "uint" }, doomed = { type = "bool" }, broody = { type = "bool" } }
[kinds.cells]
count = 0
capacity = 4
[kinds.cells.fields]
mother = { type = "uint" }
orphan = { type = "bool" }
debt = { type = "int" }
seen = { type = "vec3", length = 2 }
flags = { type = "bool", length = 3 }
[parameters]
one = { type = "int", default = 1, min = 1, max = 1 }
laying = { type = "bool", default = false }
[stats]
hen_count = {}
orphans = { reduce = "sum" })"},
          {"rules.glsl", R"(
void look_round(inout Fox fox) {
  fox.foxes = fox.hens = 0u;
  for_each_fox_within(other, 2.0) fox.foxes += other.id + 1u;
  for_each_hen_within(hen, 3.0) fox.hens += hen.id + 1u;
}

void look_out(inout Hen hen) {
  hen.foxes = 0u;
  for_each_fox_within(fox, 4.0) hen.foxes += fox.id + 1u;
}

void aim(inout Fox fox) {
  fox.prey = NO_ID;
  for_each_nearest_hen(hen, ANY_DISTANCE) fox.prey = hen.id;
}

void lay(inout Hen hen) {
  if (hen.doomed) die();
  if (!hen.broody) return;
  Cell egg;
  find_cell(NO_ID, egg);
  egg.mother = hen.id;
  egg.debt = -int(hen.id);
  egg.seen[1] = vec3(1, 2, 3);
  egg.flags[2] = true;
  spawn(egg);
}

void follow(inout Cell cell) {
  Hen mother;
  cell.orphan = !find_hen(cell.mother, mother);
  cell.seen[0] = vec3(mother.position, mother.id == NO_ID);
}

float stat_orphans(Cell cell) {
  Hen mother;
  return float(!find_hen(cell.mother, mother));
})"}};
}

using Kinds = ModelSuite<FarmFiles>;

double Apart(const Table& one, std::size_t i, const Table& other, std::size_t j) {
  return std::hypot(std::remainder(one.at("x")[i] - other.at("x")[j], 40),
                    std::remainder(one.at("y")[i] - other.at("y")[j], 30));
}

// For each seeker, the sum of 1 + id over the others within the radius.
std::vector<double> SumsWithin(const Table& seekers, const Table& others, double radius) {
  std::vector<double> sums(seekers.at("id").size());
  for (std::size_t i = 0; i < sums.size(); ++i) {
    for (std::size_t j = 0; j < others.at("id").size(); ++j) {
      const bool itself = &seekers == &others && i == j;
      if (!itself && Apart(seekers, i, others, j) < radius) sums[i] += others.at("id")[j] + 1;
    }
  }
  return sums;
}

TEST_F(Kinds, SearchesFindWhatBruteForceFinds) {
  for (const std::string counts :
       {"", "foxes=7 hens=400", "foxes=900 hens=3", "hens=0", "foxes=0"}) {
    SCOPED_TRACE(counts);
    Sim sim(program, counts);
    const Table foxes = sim.Step(2).Agents("foxes");
    const Table hens = sim.Agents("hens");
    EXPECT_EQ(foxes.at("foxes"), SumsWithin(foxes, foxes, 2));
    EXPECT_EQ(foxes.at("hens"), SumsWithin(foxes, hens, 3));
    EXPECT_EQ(hens.at("foxes"), SumsWithin(hens, foxes, 4));
    for (std::size_t i = 0; i < foxes.at("id").size(); ++i) {
      const auto distance = [&](double id) { return Apart(foxes, i, hens, static_cast<int>(id)); };
      const std::vector<double>& ids = hens.at("id");
      EXPECT_EQ(foxes.at("prey")[i],
                ids.empty() ? 0xffffffff : std::ranges::min(ids, {}, distance));
    }
  }
}

Sim Laid(const std::shared_ptr<const engine::Program>& program) {
  Sim sim(program, "laying=true");
  sim.WriteAgents({{"id", {3, 10, 11, 500, 70'000}},
                   {"x", {1, 2, 3, 4, 5}},
                   {"broody", {1, 0, 1, 0, 1}},
                   {"doomed", {0, 1, 1, 0, 0}}},
                  "hens");
  sim.Step();
  return sim;
}

TEST_F(Kinds, OneSpawnsAnotherWithEveryTypeOfField) {
  const Sim sim = Laid(program);
  const Table eggs = sim.Agents("cells");
  EXPECT_THAT(eggs.at("id"), ElementsAre(0, 1, 2));
  EXPECT_THAT(eggs.at("mother"), ElementsAre(3, 11, 70'000));
  EXPECT_THAT(eggs.at("debt"), ElementsAre(-3, -11, -70'000));
  EXPECT_THAT(eggs.at("seen_1_z"), testing::Each(3));
  EXPECT_THAT(eggs.at("flags_1"), testing::Each(0));
  EXPECT_THAT(eggs.at("flags_2"), testing::Each(1));
  EXPECT_THAT(sim.Stats(),
              testing::IsSupersetOf(std::map<std::string, double>{{"hen_count", 3},
                                                                  {"hen_deaths", 2},
                                                                  {"hen_births", 0},
                                                                  {"cell_count", 3},
                                                                  {"cell_births", 3}}));
}

TEST_F(Kinds, AnAgentIsFoundByIdUntilItDies) {
  Sim sim = Laid(program);
  const Table eggs = sim.Agents("cells");
  EXPECT_THAT(eggs.at("orphan"), ElementsAre(0, 1, 0));
  EXPECT_THAT(eggs.at("seen_0_x"), ElementsAre(1, 0, 5));
  EXPECT_THAT(eggs.at("seen_0_z"), ElementsAre(0, 1, 0));
  EXPECT_EQ(sim.Stats().at("orphans"), 1);
  EXPECT_EQ(sim.Step().Stats().at("cell_refused_births"), 1);
}

TEST_F(Kinds, IdsThatAreReferredToAreNeverGivenAgain) {
  Sim sim = Laid(program);
  sim.WriteAgents({{"id", {0x7fffffff}}}, "cells");
  EXPECT_THAT(ErrorOf([&] { sim.Step(); }), HasSubstr("ids"));
}

TEST_F(Kinds, EachIsWrittenAndCountedByItself) {
  Sim sim = Laid(program);
  const Table foxes = sim.Agents("foxes");
  const std::string hash = sim.Hash();
  Table eggs = sim.Agents("cells");
  EXPECT_EQ(sim.WriteAgents(eggs, "cells").Hash(), hash);
  eggs["flags_0"][1] = 1;
  EXPECT_NE(sim.WriteAgents(eggs, "cells").Hash(), hash);
  EXPECT_EQ(sim.Agents("cells"), eggs);
  EXPECT_EQ(sim.Agents("foxes"), foxes);
  EXPECT_EQ(sim.Set("foxes=160").Agents("foxes").at("id").back(), 159);
  EXPECT_EQ(sim.Agents("cells"), eggs);
  eggs["flags_0"][1] = 2;
  EXPECT_THAT(ErrorOf([&] { sim.WriteAgents(eggs, "cells"); }), HasSubstr("from 0 to 1, not 2"));
  EXPECT_THAT(ErrorOf([&] { sim.Agents(); }), HasSubstr("foxes, hens, cells"));
}

TEST_F(Kinds, AReloadKeepsThemAll) {
  const Sim sim = Laid(program);
  engine::ReloadReport report;
  std::function<std::string()> hash;
  sim.Run([&](gpu::CommandList& commands) {
    hash = engine::Reload(sim.simulation(), {program}, commands, report).MeasureHash(commands);
  });
  EXPECT_EQ(report.restart_reason, "");
  EXPECT_EQ(hash(), sim.Hash());
}

TEST_F(Kinds, MistakesNameTheLine) {
  struct Case {
    std::string manifest;
    std::string rules;
    std::string line;
    std::string words;
  };
  const std::string idle = "\nvoid f(inout Fox fox) {}";
  const auto calling = [](const std::string& call) {
    return "\nvoid f(inout Fox fox) { " + call + " }";
  };
  const std::string plain = "step = [{ function = 'f' }]";
  const std::vector<Case> cases = {
      {"step = [{ function = 'g' }]", idle, "model.toml:1", "needs an 'over'"},
      {"step = [{ function = 'f', among = 'hens' }]", idle, "model.toml:1", "'among' needs"},
      {"step = [{ passes = [{ passes = [{ function = 'f' }] }] }]", idle, "model.toml:1",
       "another group"},
      {"step = [{ repeat = 100, passes = [{ function = 'f', repeat = 11 }] }]", idle,
       "model.toml:1", "1100 times"},
      {"fields.age = { type = 'int' }", idle, "model.toml:1", "each kind has its own"},
      {"claims.meal = { by = 'foxes', on = 'hen' }", idle, "model.toml:1", "did you mean 'hens'"},
      {"step = [{ function = 'f', over = 'hens' }]", idle, "rules.glsl:2", "f(inout Hen agent)"},
      {plain, calling("Agent a;"), "rules.glsl:2", "Fox, Hen"},
      {plain, calling("fox.eggs = 1;"), "rules.glsl:2", "hens have one"},
      {plain, calling("die();"), "rules.glsl:2", "foxes need a 'capacity'"},
      {plain, calling("for_each_hen_within(hen, 1.0) {}"), "rules.glsl:2", "among = \"hens\""},
      {plain, calling("move_to_empty_cell();"), "rules.glsl:2", "lattice = true"},
      {plain, calling("claim_meal(1u);"), "rules.glsl:2", "[claims]"},
      {plain + "\nclaims.meal = { by = 'hens', on = 'hens' }", calling("claim_meal(1u);"),
       "rules.glsl:2", "only a pass over hens"},
      {"step = [{ function = 'f', primitive = 'neighbours', radius = 1 },"
       "{ function = 'f', primitive = 'neighbours', radius = 1, among = 'hens' }]",
       calling("for_each_hen_within(hen, 1.0) {}"), "rules.glsl:2", "\"hens\" in 'among'"}};
  for (const auto& [manifest, rules, line, words] : cases) {
    const model::Files files = {{"model.toml", manifest + R"(
kinds.foxes = { singular = "fox" }
kinds.hens = { capacity = 5000, fields = { eggs = { type = "int" } } })"},
                                {"rules.glsl", rules}};
    EXPECT_THAT(ErrorOf([&] { CompileModel(files); }), AllOf(StartsWith(line), HasSubstr(words)));
  }
}

}  // namespace
}  // namespace throng::test
