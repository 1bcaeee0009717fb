#include "server/passes/figure.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <limits>

namespace throng::engine {
namespace {

using Exact = boost::multiprecision::int1024_t;

constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();
constexpr std::uint32_t kSignBit = 1U << 31;
// Sums count in units of 2 to this power.
constexpr int kUnitExponent = -183;

bool IsFinite(const Total& total) { return total.greatest != ~0U; }

Exact PowerOfTwo(std::size_t exponent) { return Exact(1) << exponent; }

Exact ExactSum(const Total& total) {
  Exact sum = 0;
  for (std::size_t i = 0; i < Total::kWords; ++i) {
    const std::size_t bin = i / 4;
    const std::size_t word = i % 4;
    const Exact digit =
        word == 3 ? Exact(std::bit_cast<std::int32_t>(total.words[i])) : Exact(total.words[i]);
    sum += digit * PowerOfTwo(64 * bin + 32 * word);
  }
  return sum;
}

double RoundedSum(const Total& total) {
  return std::ldexp(ExactSum(total).convert_to<double>(), kUnitExponent);
}

// (n (the sum of x^2) - (the sum of x)^2) / n^2, from the parts that add_with_square_() sums.
double VarianceOf(std::span<const Total> totals, std::uint32_t count) {
  const Exact sum = ExactSum(totals[0]);
  const Exact squares = ExactSum(totals[1]) * PowerOfTwo(23) +
                        ExactSum(totals[2]) * PowerOfTwo(13) + ExactSum(totals[3]) * 2;
  const Exact spread = squares * count * PowerOfTwo(160) - sum * sum;
  // Only squares that are too small for a float can make it negative.
  return std::ldexp(std::max(spread.convert_to<double>(), 0.0), 2 * kUnitExponent) / count / count;
}

double ExtremeOf(const Total& total, v1::DataType type, bool least) {
  const std::uint32_t key = least ? ~total.greatest : total.greatest;
  if (type == v1::DATA_TYPE_UINT) return key;
  if (type == v1::DATA_TYPE_INT) return std::bit_cast<std::int32_t>(key ^ kSignBit);
  if (!IsFinite(total)) return kNoValue;
  return std::bit_cast<float>(key ^ (key >= kSignBit ? kSignBit : ~0U));
}

double SingleValueOf(const Figure& figure, std::span<const Total> totals, std::uint32_t count) {
  const v1::Stat::Reduce reduce = figure.stat->reduce();
  if (count == 0 && reduce != v1::Stat::REDUCE_SUM) return kNoValue;
  if (reduce == v1::Stat::REDUCE_MAX || reduce == v1::Stat::REDUCE_MIN) {
    return ExtremeOf(totals[0], figure.term.type, reduce == v1::Stat::REDUCE_MIN);
  }
  if (!std::ranges::all_of(totals, IsFinite)) return kNoValue;
  if (reduce == v1::Stat::REDUCE_VARIANCE) return VarianceOf(totals, count);
  if (reduce == v1::Stat::REDUCE_LENGTH_OF_MEAN) {
    return std::hypot(RoundedSum(totals[0]), RoundedSum(totals[1]), RoundedSum(totals[2])) / count;
  }
  return RoundedSum(totals[0]) / (reduce == v1::Stat::REDUCE_MEAN ? count : 1);
}

// Below, each bin, above, and then the values that are not finite.
std::uint32_t TallyCountOf(const v1::Stat& stat) { return stat.bins() + 3; }

std::string AdditionOf(const Figure& figure, std::uint32_t total) {
  const model::StatTerm& term = figure.term;
  const auto call = [&](std::string_view function) {
    return fmt::format("{}({}u, {});", function, total, term.value);
  };
  const bool least = figure.stat->reduce() == v1::Stat::REDUCE_MIN;
  switch (figure.stat->reduce()) {
    case v1::Stat::REDUCE_LENGTH_OF_MEAN:
      return call("add_vector");
    case v1::Stat::REDUCE_VARIANCE:
      return call("add_with_square_");
    case v1::Stat::REDUCE_HISTOGRAM:
      return fmt::format("tally_({}u, {}u, {}u, {});", total, figure.first_edge,
                         figure.stat->bins(), term.value);
    case v1::Stat::REDUCE_MIN:
    case v1::Stat::REDUCE_MAX:
      return fmt::format("raise_{}_({}u, {}, {});",
                         term.type == v1::DATA_TYPE_FLOAT ? "float" : "whole", total, term.value,
                         least ? "~0u" : "0u");
    default:
      return call("add_value");
  }
}

}  // namespace

std::uint32_t Figure::size() const {
  if (is_histogram()) return gpu::DivideUp(TallyCountOf(*stat), Total::kWords);
  if (stat->reduce() == v1::Stat::REDUCE_VARIANCE) return 4;
  return stat->reduce() == v1::Stat::REDUCE_LENGTH_OF_MEAN ? 3 : 1;
}

std::string Figure::Glsl(std::uint32_t first_total) const {
  std::string glsl = AdditionOf(*this, total - first_total);
  if (needs_count() && counter == total) {
    glsl += fmt::format(" count_item_({}u);", total - first_total);
  }
  if (term.condition.empty()) return glsl + "\n";
  // An error names the functions on its line, so the condition has one to itself.
  return fmt::format("if ({}) {{\n{}\n}}\n", term.condition, glsl);
}

std::vector<double> Figure::Values(std::span<const Total> all) const {
  const std::span<const Total> totals = all.subspan(total, size());
  if (!is_histogram()) return {SingleValueOf(*this, totals, all[counter].count)};
  std::vector<double> tallies;
  tallies.reserve(TallyCountOf(*stat));
  for (std::uint32_t i = 0; i < TallyCountOf(*stat); ++i) {
    tallies.push_back(totals[i / Total::kWords].words[i % Total::kWords]);
  }
  if (tallies.back() > 0) std::ranges::fill(tallies, kNoValue);
  tallies.pop_back();
  return tallies;
}

}  // namespace throng::engine
