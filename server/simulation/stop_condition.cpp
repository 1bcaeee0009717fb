#include "server/simulation/stop_condition.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <optional>

#include "server/base/name_lookup.h"
#include "server/base/strings.h"
#include "server/manifest/stats.h"

namespace throng::engine {

StopCondition::StopCondition(std::string_view text, const v1::Model& model) {
  const std::map<std::string_view, std::function<bool(double, double)>> comparisons = {
      {"<", std::less()},
      {"<=", std::less_equal()},
      {">", std::greater()},
      {">=", std::greater_equal()},
      {"==", std::equal_to()}};
  constexpr std::string_view kSigns = "<>=!";
  const std::size_t start = std::min(text.find_first_of(kSigns), text.size());
  const std::size_t end = std::min(text.find_first_not_of(kSigns, start), text.size());
  const auto comparison = comparisons.find(text.substr(start, end - start));
  const std::optional<double> value = ParseNumber(Trimmed(text.substr(end)));
  key_ = Trimmed(text.substr(0, start));
  if (key_.empty() || comparison == comparisons.end() || !value || !std::isfinite(*value)) {
    throw Invalid(
        "until must be a stat, one of <, <=, >, >= and ==, and a number, as in 'order > 0.9', not "
        "{}",
        Quoted(text));
  }
  if (const std::vector<std::string> keys = model::StatKeysOf(model);
      std::ranges::count(keys, key_) == 0) {
    throw Invalid("until: {}", UnknownName("stat", key_, keys));
  }
  compare_ = comparison->second;
  value_ = *value;
}

bool StopCondition::Holds(const Stats& stats) const {
  const auto found = stats.find(key_);
  return found != stats.end() && compare_(found->second, value_);
}

}  // namespace throng::engine
