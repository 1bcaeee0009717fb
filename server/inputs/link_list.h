#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/inputs/agent_table.h"

namespace throng::engine {

// The ids of the agents of one kind, in rising order.
class AgentIds {
 public:
  // As many of the listed ones as there are agents. Any further agents count on from the last.
  AgentIds(std::uint32_t count, std::span<const std::uint32_t> listed);
  explicit AgentIds(std::span<const std::uint32_t> all) : AgentIds(all.size(), all) {}

  std::uint32_t size() const { return count_; }
  std::uint32_t operator[](std::uint32_t row) const;
  bool Has(std::uint32_t id) const;

 private:
  std::uint32_t count_;
  std::span<const std::uint32_t> listed_;
  std::uint32_t first_unlisted_;
};

// A link's two ends as one number, which sorts by the first.
inline std::uint64_t PairOf(std::uint32_t first, std::uint32_t second) {
  return std::uint64_t{first} << 32 | second;
}

void SortPairs(std::span<std::uint64_t> pairs);

// Links in main memory, in the order in which a simulation keeps them.
class LinkList {
 public:
  // Says where a row of what was given lies, as in "edges.csv, line 7".
  using Locator = std::function<std::string(std::size_t row, std::string_view column)>;

  LinkList() = default;
  // From rows in any order. Repeated links, and those from an agent to itself, are left out with a
  // warning. Throws Error, which is a CellError when one value is at fault.
  LinkList(const model::LinkSet& set, const Columns& given, const Locator& locate,
           std::vector<std::string>& warnings);
  // From distinct pairs of rows, in rising order.
  LinkList(std::span<const std::uint64_t> pairs, const AgentIds& sources, const AgentIds& targets);

  std::size_t size() const { return by_target_.size(); }
  // "source", "target", and those of the other columns that were given.
  const std::vector<std::string>& names() const { return names_; }
  std::span<const std::uint32_t> column(std::size_t index) const {
    return std::span(words_).subspan(index * size(), size());
  }
  // All columns, one after the other.
  const std::vector<std::uint32_t>& words() const { return words_; }
  const std::vector<std::uint32_t>& by_target() const { return by_target_; }

  // Throws CellError for the first row, as it was given, with an id that no agent has.
  void CheckEnds(const model::StateSchema& schema, const model::LinkSet& set,
                 const AgentIds& sources, const AgentIds& targets) const;

 private:
  void OrderByTarget(std::size_t links);

  std::vector<std::string> names_ = {"source", "target"};
  std::vector<std::uint32_t> words_;
  std::vector<std::uint32_t> by_target_;
  // For links that were given: twice the row of each, plus 1 if its ends have changed places.
  std::vector<std::uint32_t> origins_;
};

}  // namespace throng::engine
