// Links: how rules visit and change them, and how they come from files and last.

#include <algorithm>
#include <map>
#include <set>

#include "server/simulation/reload.h"
#include "tests/server/engine/chi_square.h"
#include "tests/server/engine/model_suite.h"
#include "tests/server/engine/sample_model.h"
#include "tests/server/ensembles.h"
#include "tests/server/transfers.h"

namespace throng::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

model::Files Society() {
  return SampleModel(R"(start = [{ function = "weigh" }]
step = [
  { primitive = "sort", radius = 1, over = "agents", when = "sorted" },
  { function = "mingle" }, { function = "count" }, { function = "smooth_over" },
]
[kinds.agents]
capacity = 1000
fields = { position = { type = "vec2" }, degree = { type = "uint" }, load = { type = "float" } }
[kinds.shops]
count = 7
fields = { position = { type = "vec2" }, callers = { type = "uint" } }
[links.ties]
source = "agents"
generator = "random"
capacity = "room"
fields = { weight = { type = "float" }, asker = { type = "int" }, around = { type = "int" } }
[links.visits]
source = "agents"
target = "shops"
[stats]
total_weight = { reduce = "sum" }
[parameters]
room = { type = "int", default = 5000, min = 1, max = 100000 }
sorted = { type = "bool", default = false }
mode = { type = "choice", choices = ["churn", "still", "crowd", "swap", "flood"], default = "churn" })",
                     R"(
void weigh(inout Tie tie) { tie.weight = float(tie.source.id + tie.target.id); tie.asker = -1; }

void mingle(inout Agent agent) {
  agent.position = random_position();
  agent.degree = tie_degree(agent);
  agent.load = 0.0;
  bool churn = params.mode == MODE_CHURN;
  for_each_tie(tie, agent) {
    agent.load += tie.weight * float(tie.other.id);
    if (churn && (7u * tie.source.id + tie.target.id + step_number) % 5u == 0u) remove_tie(tie);
    if (params.mode == MODE_SWAP) remove_tie(agent.id, tie.other.id);
  }
  for (uint i = 0u; i < (params.mode == MODE_FLOOD ? 100u : 3u) && params.mode != MODE_STILL; ++i) {
    uint other = churn ? (3u * agent.id + 11u * step_number + i * i) % 320u : i;
    add_tie(agent.id, other, float(agent.id + other), int(agent.id), 0);
  }
  if (churn && agent.id % 50u == step_number + 1u) die();
  if (churn && agent.id == 0u) spawn(agent);
}

void count(inout Shop shop) {
  shop.callers = 0u;
  for_each_visit(visit, shop) shop.callers += visit.source.id;
}

// It reads the very values that other links are writing.
void smooth_over(inout Tie tie) {
  int sum = 1;
  for_each_tie(next, tie.source) sum += next.around;
  tie.around = sum % 1000;
}

float stat_total_weight(Tie tie) { return tie.weight; })",
                     "{ size = [100, 100], boundary = 'wrap' }");
}

using Links = ModelSuite<Society>;

// What a step of "churn" leaves, given the ids before and after it.
std::vector<LinkEnds> AfterChurn(const std::vector<LinkEnds>& ties, int step,
                                 const std::vector<double>& before,
                                 const std::vector<double>& after) {
  std::set<LinkEnds> next;
  for (const auto& [a, b] : ties) {
    if ((7 * a + b + step) % 5 != 0) next.emplace(a, b);
  }
  for (const double id : before) {
    for (int i = 0; i < 3; ++i) {
      const int a = static_cast<int>(id);
      const int b = (3 * a + 11 * step + i * i) % 320;
      const LinkEnds tie = std::minmax(a, b);
      if (a != b && std::ranges::binary_search(before, b) && !std::ranges::binary_search(ties, tie))
        next.insert(tie);
    }
  }
  std::erase_if(next, [&](const LinkEnds& tie) {
    return !std::ranges::binary_search(after, tie.first) ||
           !std::ranges::binary_search(after, tie.second);
  });
  return {next.begin(), next.end()};
}

TEST_F(Links, RulesVisitAddAndRemoveThemAndThoseOfTheDeadGo) {
  Sim sim(program, "agents=300 ties=900 visits=200 sorted=true");
  for (int step = 0; step < 6; ++step) {
    const std::vector<LinkEnds> ties = EndsOf(sim, "ties");
    std::vector<LinkEnds> visits = EndsOf(sim, "visits");
    const std::vector<double> ids = sim.Agents()["id"];
    Table agents = sim.Step().Agents();
    ASSERT_EQ(EndsOf(sim, "ties"), AfterChurn(ties, step, ids, agents["id"]));

    std::map<double, double> degrees;
    std::map<double, double> loads;
    for (const auto& [a, b] : ties) {
      ++degrees[a];
      ++degrees[b];
      loads[a] += (a + b) * b;
      loads[b] += (a + b) * a;
    }
    // The last is the newborn.
    for (std::size_t row = 0; row + 1 < agents["id"].size(); ++row) {
      ASSERT_EQ(agents["degree"][row], degrees[agents["id"][row]]);
      ASSERT_EQ(agents["load"][row], loads[agents["id"][row]]);
    }

    std::erase_if(visits, [&](const LinkEnds& visit) {
      return !std::ranges::binary_search(agents["id"], visit.first);
    });
    EXPECT_EQ(EndsOf(sim, "visits"), visits);
    std::vector<double> callers(7);
    for (const auto& [agent, shop] : visits) callers[shop] += agent;
    EXPECT_EQ(sim.Agents("shops")["callers"], callers);
  }
  const std::vector<LinkEnds> ties = EndsOf(sim, "ties");
  double total = 0;
  for (const auto& [a, b] : ties) total += a + b;
  EXPECT_EQ(sim.Stats()["total_weight"], total);
  EXPECT_EQ(sim.Stats()["tie_count"], static_cast<double>(ties.size()));
  EXPECT_EQ(sim.Stats()["refused_ties"], 0);
}

TEST_F(Links, APassOverThemReadsOnlyTheValuesFromBeforeIt) {
  Sim sim(program, "agents=4 mode=still");
  GiveFile(sim, "ties", "source,target,around\n0,1,1\n0,2,10\n2,3,100\n");
  EXPECT_THAT(LinkColumns(sim.Step(), "ties")["around"], ElementsAre(12, 12, 111));
}

TEST_F(Links, StorageOrderAndSlicingChangeNothing) {
  const std::string crowded = "agents=300 ties=500 room=600 ";
  Sim plain(program, crowded);
  Sim other(program, crowded + "sorted=true", {.sliced = true});
  EXPECT_EQ(plain.Step(3).Hash(), other.Step(3).Hash());
  EXPECT_GT(plain.Stats()["refused_ties"], 0);
}

// Everybody asks for a link to each of the agents 0, 1 and 2, which makes 18 different ones.
TEST_F(Links, TheLastPlacesAndTheValuesOfASharedWishGoByLot) {
  std::map<LinkEnds, double> wins;
  std::vector<double> askers(2);
  for (std::uint64_t seed = 0; seed < 80; ++seed) {
    Sim sim(program, "agents=8 ties=0 room=6 mode=crowd", {.seed = seed});
    Table ties = LinkColumns(sim.Step(), "ties");
    ASSERT_EQ(ties["source"].size(), 6);
    ASSERT_EQ(sim.Stats()["refused_ties"], 12);
    for (int i = 0; i < 6; ++i) {
      ++wins[{ties["source"][i], ties["target"][i]}];
      if (ties["target"][i] < 3) ++askers[ties["asker"][i] == ties["source"][i] ? 0 : 1];
    }
  }
  std::vector<double> counts;
  counts.reserve(wins.size());
  for (const auto& [tie, count] : wins) counts.push_back(count);
  ASSERT_EQ(counts.size(), 18);
  ExpectEqualChances(counts);
  ExpectEqualChances(askers);
}

TEST_F(Links, RemovalMakesRoomInTheSamePass) {
  Sim sim(program, "agents=5 ties=0 room=9 mode=swap");
  GiveFile(sim, "ties", "3,4\n");
  EXPECT_EQ(EndsOf(sim.Step(), "ties").size(), 9);
  EXPECT_EQ(sim.Stats()["refused_ties"], 0);
}

TEST_F(Links, AFloodOfWishesIsAnError) {
  Sim sim(program, "agents=100 ties=0 room=10 mode=flood");
  EXPECT_THAT(ErrorOf([&] { sim.Step(); }), HasSubstr("raise the capacity"));
}

TEST_F(Links, AnEdgeListIsTidiedAndItsColumnsOutrankTheStartPasses) {
  Sim sim(program, "agents=10");
  EXPECT_THAT(GiveFile(sim, "ties", "source,target,asker\n5,2,-7\n1,1,0\n2,5,9\n0,9,4\n"),
              testing::IsSupersetOf({HasSubstr("line 3: this row links an agent to itself"),
                                     HasSubstr("line 4: this row repeats")}));
  Table ties = LinkColumns(sim, "ties");
  EXPECT_THAT(EndsOf(sim, "ties"), ElementsAre(Pair(0, 9), Pair(2, 5)));
  EXPECT_THAT(ties["asker"], ElementsAre(4, -7));
  EXPECT_THAT(ties["weight"], ElementsAre(9, 7));
  EXPECT_THAT(ErrorOf([&] { GiveFile(sim, "ties", "source,target\n1,2\n10,3\n11,0\n"); }),
              HasSubstr("ties.csv, line 3, column 1 (source): no agent has the id 10"));
  GiveFile(sim, "ties", "source,target\n");
  EXPECT_THAT(EndsOf(sim.Set("agents=20", true), "ties"), IsEmpty());
}

TEST_F(Links, AnEdgeListOutlastsResetsAndCannotBeCut) {
  Sim sim(program, "agents=10");
  GiveFile(sim, "ties", "0,9\n2,5\n");
  EXPECT_THAT(EndsOf(sim.Step(2).Set("agents=50", true), "ties"),
              ElementsAre(Pair(0, 9), Pair(2, 5)));
  v1::Command preset;
  preset.mutable_parameters()->set_preset("default");
  preset.mutable_parameters()->set_reset(true);
  EXPECT_THAT(EndsOf(sim.Apply(preset), "ties"), ElementsAre(Pair(0, 9), Pair(2, 5)));
  EXPECT_THAT(ErrorOf([&] { sim.Set("agents=9"); }), HasSubstr("no agent has the id 9"));
  EXPECT_THAT(ErrorOf([&] { sim.Set("ties=1"); }), HasSubstr("number of links in ties.csv"));
}

TEST_F(Links, AnEdgeListMayComeBeforeTheAgentsThatItsSceneNames) {
  Sim sim(program, "");
  v1::Scene scene;
  (*scene.mutable_inputs())["visits"].set_string_value("visits.csv");
  (*scene.mutable_inputs())["shops"].set_string_value("shops.csv");
  sim.Run([&](auto& commands) { sim.simulation() = engine::Simulation(program, scene, commands); });
  GiveFile(sim, "visits", "0,70\n");
  EXPECT_THAT(ErrorOf([&] { GiveFile(sim, "shops", "id\n50\n60\n"); }),
              HasSubstr("visits.csv, line 1, column 2 (target): no shop has the id 70"));
  GiveFile(sim, "shops", "id\n50\n70\n");
  EXPECT_THAT(EndsOf(sim, "visits"), ElementsAre(Pair(0, 70)));
}

TEST_F(Links, TheyGoWithAgentsThatAUserTakesAway) {
  Sim sim(program, "agents=10 visits=70 mode=still");
  EXPECT_EQ(EndsOf(sim.Step().Set("shops=2"), "visits").size(), 20);
  EXPECT_THAT(EndsOf(sim.WriteAgents({{"id", {4, 30}}}, "agents"), "visits"),
              ElementsAre(Pair(4, 0), Pair(4, 1)));
  EXPECT_THAT(sim.Step().Agents("shops")["callers"], ElementsAre(4, 4));
}

TEST_F(Links, AReloadGoesOnToTheSameHashAndTheHashCoversThem) {
  Sim sim(program, "agents=100 visits=50");
  Sim reloaded(program, "");
  engine::ReloadReport report;
  sim.Step(3).Run([&](gpu::CommandList& commands) {
    reloaded.simulation() = engine::Reload(sim.simulation(), {program}, commands, report);
  });
  EXPECT_EQ(report.restart_reason, "");
  EXPECT_EQ(reloaded.Step(3).Hash(), sim.Step(3).Hash());

  std::set<std::string> hashes;
  for (const char* row : {"0,1,2", "0,1,3", "0,2,2"}) {
    Sim small(program, "agents=3");
    GiveFile(small, "ties", std::string("source,target,weight\n") + row);
    hashes.insert(small.Hash());
  }
  EXPECT_EQ(hashes.size(), 3);
}

TEST_F(Links, EachRunOfAnEnsembleHasTheHashThatItHasAlone) {
  v1::Ensemble settings;
  settings.set_steps(4);
  std::vector<v1::EnsembleRun> runs;
  std::vector<std::string> alone;
  for (const char* params :
       {"agents=60 room=130", "agents=50 room=150", "agents=60 ties=0 room=140"}) {
    runs.push_back(RunOf(runs.size(), params));
    alone.push_back(Sim(program, params, {.seed = alone.size()}).Step(4).Hash());
  }
  EXPECT_EQ(RunEnsemble(program, settings, runs).Hashes(), alone);
}

TEST(LinkMistakes, NameTheLine) {
  const auto error = [](const std::string& links, const std::string& body) {
    return ErrorOf([&] {
      CompileModel(SampleModel("start = [{ function = 'f' }]\n[links.ties]\n" + links,
                               "void f(inout Agent agent) {\n" + body + "}"));
    });
  };
  EXPECT_THAT(error("generator = 'randon'", ""),
              HasSubstr("model.toml:4: unknown generator 'randon'; did you mean 'random'?"));
  EXPECT_THAT(error("fields.other = { type = 'int' }", ""), HasSubstr("model.toml:5: every link"));
  EXPECT_THAT(error("", "add_tie(0u, 1u);"),
              HasSubstr("rules.glsl:2: add_tie() needs a 'capacity'"));
  EXPECT_THAT(error("", "for_each_tie_to(t, agent) {}"),
              HasSubstr("rules.glsl:2: for_each_tie_to needs"));
  EXPECT_THAT(error("", "for_each_ties(t, agent) {}"), HasSubstr("links have for_each_tie"));
  EXPECT_THAT(error("", "for_each_tie(t, agent.id) {}"),
              HasSubstr("rules.glsl:2: a loop over ties"));
  EXPECT_THAT(error("", "for_each_tie(t, agent) t.size;"),
              HasSubstr("rules.glsl:2: 't' has no member 'size'; it has source, target, other"));
}

}  // namespace
}  // namespace throng::test
