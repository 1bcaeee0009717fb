#include "server/manifest/parameter_value.h"

#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "server/base/error.h"
#include "server/base/name_lookup.h"
#include "server/base/strings.h"

namespace throng::model {
namespace {

using google::protobuf::Value;
using Parameter = v1::Parameter;

std::string Shown(const Value& value) {
  if (value.has_number_value()) return fmt::format("{}", value.number_value());
  if (value.has_bool_value()) return value.bool_value() ? "true" : "false";
  if (value.has_string_value()) return Quoted(value.string_value());
  if (!value.has_list_value()) return value.has_struct_value() ? "a table" : "null";
  const auto& items = value.list_value().values();
  if (items.size() > 4) return fmt::format("a list of {}", items.size());
  std::vector<std::string> shown;
  for (const Value& item : items) shown.push_back(item.has_list_value() ? "[...]" : Shown(item));
  return "[" + Listed(shown) + "]";
}

std::string WhatIsValid(const Parameter& parameter) {
  const auto range = [&](int i) {
    return fmt::format("from {} to {}", parameter.min(i), parameter.max(i));
  };
  switch (parameter.type()) {
    case Parameter::TYPE_FLOAT:
      return "a number " + range(0);
    case Parameter::TYPE_INT:
      return "a whole number " + range(0);
    case Parameter::TYPE_BOOL:
      return "true or false";
    case Parameter::TYPE_CHOICE:
      return "one of " + Listed({parameter.choices().begin(), parameter.choices().end()});
    case Parameter::TYPE_COLOUR:
      return "a colour, as #rrggbb or three whole numbers from 0 to 255";
    default:
      break;
  }
  std::vector<std::string> ranges(parameter.min_size());
  for (int i = 0; i < parameter.min_size(); ++i) ranges[i] = range(i);
  return fmt::format("{} numbers ({})", ranges.size(), Listed(ranges));
}

// A number, a list of them, or either as text. Anything else gives none.
std::vector<double> NumbersIn(const Value& value) {
  if (value.has_number_value()) return {value.number_value()};
  std::vector<double> numbers;
  if (value.has_list_value()) {
    for (const Value& item : value.list_value().values()) {
      if (!item.has_number_value()) return {};
      numbers.push_back(item.number_value());
    }
    return numbers;
  }
  for (const std::string_view part : SplitList(value.string_value())) {
    const std::optional<double> number = ParseNumber(part);
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

std::optional<Numbers> ParseInRange(const Parameter& parameter, const Value& value) {
  const std::vector<double> given = NumbersIn(value);
  if (std::ssize(given) != ComponentCount(parameter)) return std::nullopt;
  const bool colour = parameter.type() == Parameter::TYPE_COLOUR;
  const bool whole = colour || parameter.type() == Parameter::TYPE_INT;
  Numbers numbers{};
  for (int i = 0; i < std::ssize(given); ++i) {
    // Written so that NaN fails.
    const bool in_range = given[i] >= (colour ? 0 : parameter.min(i)) &&
                          given[i] <= (colour ? 255 : parameter.max(i));
    if (!in_range || (whole && given[i] != std::floor(given[i]))) return std::nullopt;
    numbers[i] = given[i];
  }
  return numbers;
}

std::optional<Numbers> ParseBool(const Value& value) {
  if (value.has_bool_value()) return Numbers{value.bool_value() ? 1.0 : 0.0};
  const std::string text =
      value.has_number_value() ? Shown(value) : Lowered(Trimmed(value.string_value()));
  if (text == "true" || text == "on" || text == "yes" || text == "1") return Numbers{1};
  if (text == "false" || text == "off" || text == "no" || text == "0") return Numbers{0};
  return std::nullopt;
}

std::optional<Numbers> ParseChoice(const Parameter& parameter, const Value& value) {
  const std::string text = Lowered(Trimmed(value.string_value()));
  for (int i = 0; i < parameter.choices_size(); ++i) {
    if (parameter.choices(i) == text) return Numbers{static_cast<double>(i)};
  }
  return std::nullopt;
}

std::optional<Numbers> ParseHexColour(std::string_view text) {
  std::uint32_t rgb = 0;
  const char* const end = text.data() + text.size();
  if (text.size() != 7 || std::from_chars(&text[1], end, rgb, 16).ptr != end) return std::nullopt;
  const auto channel = [&](int shift) { return static_cast<double>(rgb >> shift & 255); };
  return Numbers{channel(16), channel(8), channel(0)};
}

std::optional<Numbers> TryParse(const Parameter& parameter, const Value& value) {
  if (parameter.type() == Parameter::TYPE_BOOL) return ParseBool(value);
  if (parameter.type() == Parameter::TYPE_CHOICE) return ParseChoice(parameter, value);
  if (parameter.type() == Parameter::TYPE_COLOUR && value.string_value().starts_with('#')) {
    return ParseHexColour(value.string_value());
  }
  return ParseInRange(parameter, value);
}

}  // namespace

int ComponentCount(const Parameter& parameter) {
  if (parameter.type() == Parameter::TYPE_VECTOR) return parameter.min_size();
  return parameter.type() == Parameter::TYPE_COLOUR ? 3 : 1;
}

Numbers ParseValue(const Parameter& parameter, std::string_view key, const Value& value) {
  if (const auto numbers = TryParse(parameter, value)) return *numbers;
  throw Invalid("{} must be {}, not {}", key, WhatIsValid(parameter), Shown(value));
}

Value ToValue(const Parameter& parameter, const Numbers& numbers) {
  Value value;
  const auto whole = [&](int i) { return static_cast<int>(numbers[i]); };
  switch (parameter.type()) {
    case Parameter::TYPE_BOOL:
      value.set_bool_value(numbers[0] != 0);
      break;
    case Parameter::TYPE_CHOICE:
      value.set_string_value(parameter.choices(whole(0)));
      break;
    case Parameter::TYPE_COLOUR:
      value.set_string_value(fmt::format("#{:02x}{:02x}{:02x}", whole(0), whole(1), whole(2)));
      break;
    case Parameter::TYPE_VECTOR:
      for (int i = 0; i < ComponentCount(parameter); ++i) {
        value.mutable_list_value()->add_values()->set_number_value(numbers[i]);
      }
      break;
    default:
      value.set_number_value(numbers[0]);
  }
  return value;
}

}  // namespace throng::model
