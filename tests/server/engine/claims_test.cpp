// Claims, and the groups of passes in which losers try again.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <utility>

#include "tests/server/engine/chi_square.h"
#include "tests/server/engine/model_suite.h"
#include "tests/server/engine/sample_model.h"

namespace throng::test {
namespace {

using testing::Each;
using testing::ElementsAre;

constexpr double kNoId = 0xffffffff;

model::Files Contest() {
  return SampleModel(R"(step = [
  { primitive = "sort", radius = 1, when = "sorted" },
  { repeat = "rounds", unless = "dance", passes = [
    { function = "want" }, { function = "cheer" }, { function = "hand_over", over = "holders" },
  ] },
  { repeat = "rounds", when = "dance", passes = [{ function = "ask" }, { function = "pair_up" }] },
]
[fields]
position = { type = "vec2" }
prize = { type = "uint" }
wins = { type = "uint" }
partner = { type = "int" }
[tables]
holders = { type = "uint", size = 16 }
rounds_seen = { type = "uint", size = 1 }
[claims]
prize = { on = "holders" }
partner = { on = "agents", pairs = true }
[parameters]
rounds = { type = "int", default = 1, min = 0, max = 250 }
sorted = { type = "bool", default = false }
dance = { type = "bool", default = false })",
                     R"(
void start(inout Agent agent) { agent.partner = -1; }

void want(inout Agent agent) { claim_prize(agent.prize); }

void cheer(inout Agent agent) {
  uint prize;
  if (won_prize(prize) && prize == agent.prize) ++agent.wins;
}

void hand_over(uint prize) {
  holders[prize] = prize_winner(prize);
  if (prize == 0u) rounds_seen[0] += repetition;
}

void ask(inout Agent agent) {
  Agent other;
  bool found = find_agent(uint(random() * float(agent_count)), other);
  if (agent.partner < 0 && found && other.partner < 0) claim_partner(other.id);
}

void pair_up(inout Agent agent) {
  uint chosen, suitor = partner_winner(agent.id);
  if (won_partner(chosen)) agent.partner = int(chosen), ++agent.wins;
  if (suitor != NO_ID) agent.partner = int(suitor), ++agent.wins;
})",
                     "{ size = [100, 100], boundary = 'wrap' }");
}

using Claims = ModelSuite<Contest>;

// Groups of 2, 3 and 100 rivals, each for a prize of its own, with ids of four sorts.
Table Rivals() {
  Table rivals;
  std::mt19937 random(1);
  std::uint32_t prize = 0;
  std::uint32_t count = 0;
  for (const std::uint32_t size : {2, 3, 100}) {
    for (std::uint32_t i = 0; i < size; ++i, ++count) {
      const std::array<std::uint32_t, 4> ids = {count, (size << 10) + (i << 24), 0x7fffffff - count,
                                                static_cast<std::uint32_t>(random() >> 1)};
      for (std::uint32_t sort = 0; sort < ids.size(); ++sort) {
        rivals["id"].push_back(ids[sort]);
        rivals["prize"].push_back(prize + sort);
      }
    }
    prize += 4;
  }
  return rivals;
}

std::map<double, std::vector<double>> ByPrize(const Table& agents, const std::string& column) {
  std::map<double, std::vector<double>> groups;
  for (std::size_t i = 0; i < agents.at("id").size(); ++i) {
    groups[agents.at("prize")[i]].push_back(agents.at(column)[i]);
  }
  return groups;
}

TEST_F(Claims, GoToExactlyOneAndBothSidesLearnWhich) {
  Sim sim(program, "");
  const Table agents = sim.WriteAgents(Rivals()).Step().Agents();
  const std::vector<std::uint32_t> holders = sim.TableValues<std::uint32_t>("holders");
  auto ids = ByPrize(agents, "id");
  for (const auto& [prize, wins] : ByPrize(agents, "wins")) {
    EXPECT_EQ(std::reduce(wins.begin(), wins.end()), 1);
    EXPECT_EQ(holders[static_cast<int>(prize)],
              ids[prize][std::ranges::max_element(wins) - wins.begin()]);
  }
  EXPECT_THAT(std::vector(holders.begin() + 12, holders.end()), Each(kNoId));
}

TEST_F(Claims, AreFairAmongTwoThreeAndAHundredWhateverTheirIds) {
  Sim sim(program, "rounds=250 sorted=true");
  const auto groups = ByPrize(sim.WriteAgents(Rivals()).Step(8).Agents(), "wins");
  ASSERT_EQ(groups.size(), 12);
  for (const auto& [prize, wins] : groups) {
    EXPECT_EQ(std::reduce(wins.begin(), wins.end()), 2000);
    ExpectEqualChances(wins);
  }
}

TEST_F(Claims, IgnoreTheOrderOfStorage) {
  const auto wins = [](const std::string& sorted) {
    Sim sim(program, "rounds=20 sorted=" + sorted);
    return sim.WriteAgents(Rivals()).Step(2).Agents().at("wins");
  };
  EXPECT_EQ(wins("true"), wins("false"));
}

TEST_F(Claims, OnWhatDoesNotExistAreLost) {
  Sim sim(program, "");
  sim.WriteAgents({{"prize", {15, 16, 1000}}});
  EXPECT_THAT(sim.Step().Agents().at("wins"), ElementsAre(1, 0, 0));
}

TEST_F(Claims, ForPairsGiveEachOnePartnerAndMoreWithEachRound) {
  double single_before = 1000;
  for (const int rounds : {1, 4, 30}) {
    const Table agents =
        Sim(program, fmt::format("agents=1000 dance=true rounds={}", rounds)).Step().Agents();
    const std::vector<double>& partners = agents.at("partner");
    for (int id = 0; id < 1000; ++id) {
      EXPECT_EQ(agents.at("wins")[id], partners[id] >= 0 ? 1 : 0);
      if (partners[id] < 0) continue;
      EXPECT_NE(partners[id], id);
      EXPECT_EQ(partners[static_cast<int>(partners[id])], id);
    }
    const auto single = static_cast<double>(std::ranges::count(partners, -1));
    // A claim with the ticket t wins if it beats its target's own, and the Poisson(1) others on
    // each of the two. That has the chance of the integral of t exp(2 t - 2), which is (1 + e^-2)
    // / 4.
    if (rounds == 1) {
      EXPECT_NEAR(single, 1000 * (1 - (1 + std::exp(-2)) / 2), 60);
    }
    EXPECT_LT(single, std::exchange(single_before, single));
  }
}

TEST_F(Claims, AGroupCountsItsRoundsAndMayHaveNone) {
  Sim sim(program, "rounds=5");
  EXPECT_THAT(sim.Step().TableValues<std::uint32_t>("rounds_seen"), ElementsAre(0 + 1 + 2 + 3 + 4));
  EXPECT_THAT(sim.Set("rounds=0").Step().Agents().at("wins"), ElementsAre(5));
}

}  // namespace
}  // namespace throng::test
