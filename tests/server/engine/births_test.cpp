// Births and deaths, against a plain serial version.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tests/server/harness.h"

namespace throng::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Neither rule is random, so that Village can follow them.
model::Files BirthsModel() {
  return {{"model.toml", R"(capacity = "room"
step = [{ function = "live", primitive = "neighbours", radius = 3 },
        { function = "look_round", primitive = "nearest", count = "one" }]
[fields]
age = { type = "uint" }
position = { type = "vec2" }
parent = { type = "uint" }
tint = { type = "vec3" }
near = { type = "uint" }
gap = { type = "float" }
[parameters]
room = { type = "int", default = 3000, min = 1, max = 100000 }
one = { type = "int", default = 1, min = 1, max = 1 }
deaths_in = { type = "int", default = 5, min = 1, max = 1000 }
births_in = { type = "int", default = 3, min = 1, max = 1000 }
)"},
          {"rules.glsl", R"(
void live(inout Agent agent) {
  agent.near = 0u;
  for_each_neighbour(other, 3.0) ++agent.near;
  ++agent.age;
  uint lot = agent.id % 1000u + step_number;
  if (lot % uint(params.deaths_in) == 0u) die();
  if (lot % uint(params.births_in) != 1u) return;
  Agent child = agent;
  child.age = 0u;
  child.parent = agent.id;
  child.tint = vec3(1, 2, 3);
  child.position = random_position();
  spawn(child);
}
void look_round(inout Agent agent) {
  agent.gap = -1.0;
  for_each_nearest(other, ANY_DISTANCE) agent.gap = other.distance;
})"}};
}

struct Village {
  struct Villager {
    std::uint32_t id;
    std::uint32_t age;
    std::uint32_t parent;
  };

  Village(std::uint32_t first, std::size_t capacity) : room(capacity), next_id(first) {
    for (std::uint32_t id = 0; id < first; ++id) people.push_back({id, 0, 0});
  }

  void Step() {
    std::vector<Villager> next;
    std::vector<std::uint32_t> parents;
    for (const Villager& one : people) {
      const std::uint32_t lot = one.id % 1000 + step;
      if (lot % 5 != 0) next.push_back({one.id, one.age + 1, one.parent});
      if (lot % 3 == 1) parents.push_back(one.id);
    }
    deaths = people.size() - next.size();
    births = std::min(parents.size(), room - next.size());
    refused += parents.size() - births;
    for (std::size_t i = 0; i < births; ++i) next.push_back({next_id++, 0, parents[i]});
    people = next;
    ++step;
  }

  std::vector<double> Column(std::uint32_t Villager::* member) const {
    std::vector<double> column;
    column.reserve(people.size());
    for (const Villager& one : people) column.push_back(one.*member);
    return column;
  }

  std::size_t room;
  std::uint32_t next_id;
  std::uint32_t step = 0;
  std::size_t births = 0;
  std::size_t deaths = 0;
  std::size_t refused = 0;
  std::vector<Villager> people;
};

Sim Make(const std::string& params, const Machine& machine = DefaultMachine()) {
  v1::ModelSource source;
  for (const auto& [path, text] : BirthsModel()) (*source.mutable_files())[path] = text;
  return {machine.library.Compile(source, /*checked=*/false), params};
}

TEST(Births, FollowTheSerialRulesUpToTheCapacity) {
  for (const Machine* machine : {&DefaultMachine(), &MachineWith(8, true)}) {
    Sim sim = Make("agents=2000 room=2300", *machine);
    Village village(2000, 2300);
    for (int step = 0; step < 12; ++step) {
      village.Step();
      const auto stats = sim.Step().Stats();
      ASSERT_EQ(stats.at("population"), village.people.size());
      EXPECT_EQ(stats.at("births"), village.births);
      EXPECT_EQ(stats.at("deaths"), village.deaths);
      EXPECT_EQ(stats.at("refused_births"), village.refused);
    }
    ASSERT_GT(village.refused, 0);
    const Table agents = sim.Agents();
    EXPECT_EQ(agents.at("id"), village.Column(&Village::Villager::id));
    EXPECT_EQ(agents.at("age"), village.Column(&Village::Villager::age));
    EXPECT_EQ(agents.at("parent"), village.Column(&Village::Villager::parent));
    EXPECT_EQ(agents.at("tint_z").back(), 3);
  }
}

TEST(Births, SearchesAndMeansSeeOnlyTheLiving) {
  Sim sim = Make("agents=900 deaths_in=3 births_in=7 width=40 height=40");
  const Table before = sim.Step(3).Agents();
  const Table after = sim.Step().Agents();
  const auto distances = [](const Table& agents, std::size_t from) {
    std::vector<double> all;
    for (std::size_t i = 0; i < agents.at("id").size(); ++i) {
      const auto along = [&](const char* axis) {
        return std::remainder(agents.at(axis)[i] - agents.at(axis)[from], 40);
      };
      if (i != from) all.push_back(std::hypot(along("x"), along("y")));
    }
    return all;
  };
  const std::vector<double>& ids = before.at("id");
  ASSERT_LT(after.at("id").size(), ids.size());
  for (std::size_t i = 0; i < after.at("id").size(); ++i) {
    ASSERT_NEAR(after.at("gap")[i], std::ranges::min(distances(after, i)), 1e-4);
    const auto old = std::ranges::find(ids, after.at("id")[i]);
    if (old == ids.end()) continue;
    ASSERT_EQ(after.at("near")[i], std::ranges::count_if(distances(before, old - ids.begin()),
                                                         [](double d) { return d < 3; }));
  }
  const std::vector<double>& ages = after.at("age");
  EXPECT_NEAR(sim.Stats().at("mean_age"),
              std::reduce(ages.begin(), ages.end()) / static_cast<double>(ages.size()), 1e-9);
}

TEST(Births, EveryoneCanDie) {
  Sim sim = Make("agents=300 deaths_in=1 births_in=1");
  const Pixels crowded = sim.Draw(64, 36);
  EXPECT_EQ(sim.Step(3).Stats().at("population"), 0);
  EXPECT_TRUE(std::isnan(sim.Stats().at("mean_age")));
  EXPECT_THAT(sim.Agents().at("id"), testing::IsEmpty());
  EXPECT_FALSE(sim.Draw(64, 36) == crowded);
  EXPECT_TRUE(sim.Set("", true).Draw(64, 36) == crowded);
}

TEST(Births, ParametersLeaveThePopulationAloneUntilAReset) {
  Sim sim = Make("agents=300");
  const std::string hash = sim.Step(2).Hash();
  EXPECT_THAT(sim.Set("agents=10 room=20 births_in=4").Describe().awaiting_reset(),
              ElementsAre("room", "agents"));
  EXPECT_EQ(sim.Hash(), hash);
  EXPECT_THAT(ErrorOf([&] { sim.Set("agents=21"); }),
              HasSubstr("more than the model's capacity of 20"));
  EXPECT_EQ(sim.Set("", true).Stats().at("population"), 10);
}

TEST(Births, IdsGoOnFromWrittenOnesAndStartAfreshWhenTheyRunOut) {
  Sim sim = Make("agents=5 deaths_in=1000");
  EXPECT_THAT(sim.WriteAgents({{"id", {40, 7, 8}}}).Step().Agents().at("id"),
              ElementsAre(7, 8, 40, 41, 42));

  // The greatest id that there can be ends in 647, so it spawns at step 2.
  const Table agents =
      sim.Step().WriteAgents({{"id", {2'147'483'647, 9}}, {"age", {50, 20}}}).Step().Agents();
  EXPECT_THAT(agents.at("id"), ElementsAre(0, 1, 2));
  EXPECT_THAT(agents.at("age"), ElementsAre(21, 51, 0));
}

}  // namespace
}  // namespace throng::test
