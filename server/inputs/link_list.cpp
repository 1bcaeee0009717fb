#include "server/inputs/link_list.h"

#include <algorithm>
#include <boost/sort/spreadsort/integer_sort.hpp>
#include <optional>
#include <tuple>
#include <utility>

#include "server/base/name_lookup.h"

namespace throng::engine {
namespace {

// Rows of one sort that are left out.
struct Omitted {
  void Add(std::size_t row) { first = count++ == 0 ? row : std::min(first, row); }

  void Warn(std::string_view reason, const LinkList::Locator& locate,
            std::vector<std::string>& warnings) const {
    if (count == 0) return;
    warnings.push_back(
        fmt::format("{}: this row {}, and is left out{}", locate(first, ""), reason,
                    count > 1 ? fmt::format(", as are {} more like it", count - 1) : ""));
  }

  std::size_t count = 0;
  std::size_t first = 0;
};

std::string DescribeIds(const model::AgentSet& kind, const AgentIds& ids) {
  if (ids.size() == 0) return fmt::format("there are no {}", kind.name);
  if (ids[ids.size() - 1] != ids.size() - 1) {
    return fmt::format("it is not among the ids of the {} {}", ids.size(), kind.name);
  }
  return fmt::format("with {} = {}, ids go from 0 to {}", kind.name, ids.size(), ids.size() - 1);
}

}  // namespace

AgentIds::AgentIds(std::uint32_t count, std::span<const std::uint32_t> listed)
    : count_(count),
      listed_(listed.first(std::min<std::size_t>(count, listed.size()))),
      first_unlisted_(listed_.empty() ? 0 : listed_.back() + 1) {
  // Ids without gaps need no search.
  if (first_unlisted_ == listed_.size()) {
    listed_ = {};
    first_unlisted_ = 0;
  }
}

std::uint32_t AgentIds::operator[](std::uint32_t row) const {
  return row < listed_.size() ? listed_[row] : first_unlisted_ + row - listed_.size();
}

bool AgentIds::Has(std::uint32_t id) const {
  if (id >= first_unlisted_) return id - first_unlisted_ < count_ - listed_.size();
  return std::ranges::binary_search(listed_, id);
}

void SortPairs(std::span<std::uint64_t> pairs) {
  boost::sort::spreadsort::integer_sort(pairs.data(), pairs.data() + pairs.size());
}

LinkList::LinkList(const model::LinkSet& set, const Columns& given, const Locator& locate,
                   std::vector<std::string>& warnings) {
  if (given.empty()) return;
  const std::vector<ColumnPlace> places = ColumnsOf(set);
  const auto read = [&](const std::string& name) {
    const ColumnPlace& place = GetNamed(places, name, "column");
    const v1::Column* column = FindNamed(given, name);
    if (!column) throw Invalid("links need the column '{}'", name);
    return WordsOf(*column, place);
  };
  const std::vector<std::uint32_t> sources = read("source");
  const std::vector<std::uint32_t> targets = read("target");
  if (sources.size() >> 31 != 0) throw Error(Error::Code::kTooLarge, "there are too many links");

  std::vector<std::pair<std::uint64_t, std::uint32_t>> rows;
  rows.reserve(sources.size());
  Omitted loops;
  for (std::uint32_t row = 0; row < sources.size(); ++row) {
    if (set.one_kind() && sources[row] == targets[row]) {
      loops.Add(row);
    } else if (!set.directed && sources[row] > targets[row]) {
      rows.emplace_back(PairOf(targets[row], sources[row]), 2 * row + 1);
    } else {
      rows.emplace_back(PairOf(sources[row], targets[row]), 2 * row);
    }
  }
  if (!std::ranges::is_sorted(rows)) std::ranges::sort(rows);
  Omitted repeats;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (i > 0 && rows[i].first == rows[i - 1].first) {
      repeats.Add(rows[i].second / 2);
    } else {
      origins_.push_back(rows[i].second);
    }
  }
  loops.Warn("links an agent to itself", locate, warnings);
  repeats.Warn(set.directed ? "repeats an earlier link"
                            : "repeats an earlier link, one way round or the other",
               locate, warnings);

  words_.reserve(origins_.size() * given.size());
  for (const std::uint32_t end : {0, 1}) {
    for (const std::uint32_t origin : origins_) {
      words_.push_back((origin % 2 == end ? sources : targets)[origin / 2]);
    }
  }
  for (const v1::Column& column : given) {
    if (column.name() == "source" || column.name() == "target") continue;
    const std::vector<std::uint32_t> values = read(column.name());
    names_.push_back(column.name());
    for (const std::uint32_t origin : origins_) words_.push_back(values[origin / 2]);
  }
  OrderByTarget(origins_.size());
}

LinkList::LinkList(std::span<const std::uint64_t> pairs, const AgentIds& sources,
                   const AgentIds& targets) {
  words_.reserve(2 * pairs.size());
  for (const std::uint64_t pair : pairs) words_.push_back(sources[pair >> 32]);
  for (const std::uint64_t pair : pairs)
    words_.push_back(targets[static_cast<std::uint32_t>(pair)]);
  OrderByTarget(pairs.size());
}

void LinkList::OrderByTarget(std::size_t links) {
  std::vector<std::uint64_t> pairs(links);
  for (std::uint32_t index = 0; index < links; ++index) {
    pairs[index] = PairOf(words_[links + index], index);
  }
  SortPairs(pairs);
  by_target_.reserve(links);
  for (const std::uint64_t pair : pairs) by_target_.push_back(static_cast<std::uint32_t>(pair));
}

void LinkList::CheckEnds(const model::StateSchema& schema, const model::LinkSet& set,
                         const AgentIds& sources, const AgentIds& targets) const {
  // Twice the row plus the column, then the end and its id.
  std::optional<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>> first;
  for (const std::uint32_t end : {0, 1}) {
    const std::span<const std::uint32_t> ids = column(end);
    for (std::size_t index = 0; index < origins_.size(); ++index) {
      if ((end == 0 ? sources : targets).Has(ids[index])) continue;
      const std::tuple stray(origins_[index] ^ end, end, ids[index]);
      if (!first || stray < *first) first = stray;
    }
  }
  if (!first) return;
  const auto [cell, end, id] = *first;
  const model::AgentSet& kind = schema.sets[end == 0 ? set.source : set.target];
  throw CellError(cell / 2, names_[cell % 2],
                  fmt::format("no {} has the id {}; {}", kind.singular, id,
                              DescribeIds(kind, end == 0 ? sources : targets)));
}

}  // namespace throng::engine
