#include "server/inputs/graph_generators.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <unordered_set>
#include <utility>
#include <vector>

#include "server/manifest/links.h"

namespace throng::engine {
namespace {

// Each method returns distinct pairs of rows, in rising order.
class GraphMaker {
 public:
  using Pairs = std::vector<std::uint64_t>;

  GraphMaker(const v1::LinkSet& declared, std::uint32_t sources, std::uint32_t targets,
             std::uint64_t key)
      : directed_(declared.directed()),
        one_kind_(declared.source() == declared.target()),
        sources_(sources),
        targets_(targets),
        random_(key) {}

  std::uint64_t possible() const {
    if (!one_kind_) return sources_ * targets_;
    return sources_ * (sources_ - 1) / (directed_ ? 1 : 2);
  }

  // G(n, m) of Paul Erdős and Alfréd Rényi (1959): each graph with that many links is as likely.
  Pairs Random(std::uint64_t count) {
    if (count > possible() / 8) return Dense(count);
    Pairs pairs;
    pairs.reserve(count);
    while (pairs.size() < count) {
      const auto had = std::ssize(pairs);
      while (pairs.size() < count) {
        const std::uint64_t source = Below(sources_);
        const std::uint64_t target = Below(targets_);
        if (!one_kind_ || source != target) pairs.push_back(Link(source, target));
      }
      SortPairs(std::span(pairs).subspan(had));
      std::ranges::inplace_merge(pairs, pairs.begin() + had);
      pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());
    }
    return pairs;
  }

  // Links each agent to the one that is some number of places further round a ring, for one such
  // offset after another. With the chance `rewiring`, a link goes to a random agent instead, as in
  // the small world of Duncan Watts and Steven Strogatz (1998).
  Pairs Regular(std::uint64_t count, bool grid, double rewiring) {
    Pairs pairs;
    pairs.reserve(count);
    std::vector<std::uint64_t> loose_ends;
    std::unordered_set<std::uint64_t> used = {0};
    const auto threshold = static_cast<std::uint64_t>(std::ldexp(rewiring, 32));
    for (std::int64_t reach = 1; count > 0; ++reach) {
      for (std::uint64_t offset : grid ? GridOffsets(reach) : Pairs(1, reach)) {
        if (!directed_) offset = std::min(offset, sources_ - offset);
        if (!used.insert(offset).second) continue;
        // Half way round, each link would come twice.
        const std::uint64_t span = !directed_ && 2 * offset == sources_ ? offset : sources_;
        const std::uint64_t links = std::min(count, span);
        for (std::uint64_t i = 0; i < links; ++i) {
          const std::uint64_t source = i * span / links;
          if (random_() >> 32 < threshold) {
            loose_ends.push_back(source);
          } else {
            pairs.push_back(Link(source, (source + offset) % sources_));
          }
        }
        count -= links;
      }
    }
    Rewire(loose_ends, pairs);
    return pairs;
  }

  // Preferential attachment, after Albert-László Barabási and Réka Albert (1999). Each agent in
  // turn links to earlier ones, which it draws from a list that names each once for every link of
  // its, as Vladimir Batagelj and Ulrik Brandes (2005) do.
  Pairs ScaleFree(std::uint64_t count) {
    Pairs pairs;
    std::vector<std::uint32_t> ends;
    std::vector<std::uint32_t> chosen_by(sources_);
    for (std::uint32_t agent = 1; agent < sources_; ++agent) {
      const std::uint64_t due = count * agent / (sources_ - 1) - pairs.size();
      const std::size_t earlier_ends = ends.size();
      for (std::uint64_t left = std::min<std::uint64_t>(due, agent); left > 0;) {
        const std::uint32_t other = earlier_ends == 0 ? 0 : ends[Below(earlier_ends)];
        if (std::exchange(chosen_by[other], agent) == agent) continue;
        pairs.push_back(Link(agent, other));
        ends.insert(ends.end(), {agent, other});
        --left;
      }
    }
    SortPairs(pairs);
    return pairs;
  }

 private:
  // The engine's output is fixed by the standard, unlike that of its distributions.
  std::uint64_t Below(std::uint64_t bound) { return random_() % bound; }

  std::uint64_t Link(std::uint64_t source, std::uint64_t target) const {
    return directed_ || source < target ? PairOf(source, target) : PairOf(target, source);
  }

  // Goes through all pairs, by the selection sampling of Fan, Muller and Rezucha (1962).
  Pairs Dense(std::uint64_t count) {
    Pairs pairs;
    pairs.reserve(count);
    std::uint64_t unseen = possible();
    for (std::uint32_t source = 0; source < sources_; ++source) {
      for (std::uint32_t target = directed_ ? 0 : source; target < targets_; ++target) {
        if (one_kind_ && source == target) continue;
        if (Below(unseen--) < count - pairs.size()) pairs.push_back(PairOf(source, target));
      }
    }
    return pairs;
  }

  // With agents in the rows of a square: the offsets to those that are `reach` columns or rows
  // away, the nearest first, and then to their opposites.
  Pairs GridOffsets(std::int64_t reach) const {
    const auto agents = static_cast<std::int64_t>(sources_);
    const auto columns = static_cast<std::int64_t>(std::ceil(std::sqrt(agents)));
    Pairs offsets;
    for (const std::int64_t sign : {1, -1}) {
      for (std::int64_t aside = 0; aside <= reach; ++aside) {
        for (const std::int64_t side : {aside, -aside}) {
          for (const std::int64_t offset : {side * columns + reach, reach * columns + side}) {
            offsets.push_back((sign * offset % agents + agents) % agents);
          }
        }
      }
    }
    return offsets;
  }

  // Gives each loose end a link that is not there yet.
  void Rewire(const std::vector<std::uint64_t>& loose_ends, Pairs& pairs) {
    // After so many, the agent is probably linked to all others, and another takes its place.
    constexpr int kTries = 64;
    SortPairs(pairs);
    std::unordered_set<std::uint64_t> added(loose_ends.size());
    for (std::uint64_t source : loose_ends) {
      for (int tries = 0;; tries = std::min(tries + 1, kTries)) {
        if (tries == kTries) source = Below(sources_);
        const std::uint64_t target = Below(sources_);
        if (source == target || std::ranges::binary_search(pairs, Link(source, target))) continue;
        if (added.insert(Link(source, target)).second) break;
      }
    }
    pairs.insert(pairs.end(), added.begin(), added.end());
    SortPairs(pairs);
  }

  bool directed_;
  bool one_kind_;
  std::uint64_t sources_;
  std::uint64_t targets_;
  std::mt19937_64 random_;
};

double RewiringOf(const v1::LinkSet& declared, const model::Parameters& parameters, double usual) {
  const double chance = declared.rewiring().empty() ? usual : parameters.Size(declared.rewiring());
  if (chance >= 0 && chance <= 1) return chance;
  throw Invalid("the rewiring of {} must be from 0 to 1, not {}", declared.name(), chance);
}

GraphMaker::Pairs MakeGraph(GraphMaker& maker, const v1::LinkSet& declared,
                            const model::Parameters& parameters) {
  const auto asked = static_cast<std::uint64_t>(parameters.Size(declared.name()));
  const std::uint64_t count = std::min(asked, maker.possible());
  using enum model::Generator;
  switch (model::GeneratorOf(declared, parameters)) {
    case kNone:
      break;
    case kComplete:
      if (asked < maker.possible()) {
        throw Invalid("a complete graph of these agents needs {} = {}, not {}", declared.name(),
                      maker.possible(), asked);
      }
      [[fallthrough]];
    case kRandom:
      return maker.Random(count);
    case kRing:
      return maker.Regular(count, /*grid=*/false, 0);
    case kSmallWorld:
      return maker.Regular(count, /*grid=*/false, RewiringOf(declared, parameters, 0.1));
    case kGrid:
      return maker.Regular(count, /*grid=*/true, RewiringOf(declared, parameters, 0));
    case kScaleFree:
      return maker.ScaleFree(count);
  }
  return {};
}

}  // namespace

LinkList GenerateLinks(const v1::LinkSet& declared, const model::Parameters& parameters,
                       const AgentIds& sources, const AgentIds& targets, std::uint64_t key) {
  GraphMaker maker(declared, sources.size(), targets.size(), key);
  return {MakeGraph(maker, declared, parameters), sources, targets};
}

}  // namespace throng::engine
