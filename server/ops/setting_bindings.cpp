#include "server/ops/setting_bindings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>
#include <vector>

#include "server/base/error.h"
#include "server/base/name_lookup.h"
#include "server/base/strings.h"

namespace throng::ops {
namespace {

// Leaves room to turn any count of MiB into bytes.
constexpr std::uint64_t kLargestCount = 1'000'000'000'000;
constexpr Seconds kLongestDuration = std::chrono::days(365);

// The names are in the order of the enumerators.
template <typename Enum>
Binding OneOf(Enum& value, const std::vector<std::string>& names) {
  return {.placeholder = fmt::format("{}", fmt::join(names, "|")),
          .set =
              [&value, names](std::string_view text) {
                const auto found = std::ranges::find(names, Lowered(text));
                if (found == names.end()) {
                  throw Invalid("must be one of {}, not {}", Listed(names), Quoted(text));
                }
                value = static_cast<Enum>(found - names.begin());
              },
          .get = [&value, names] { return names[static_cast<std::size_t>(value)]; }};
}

bool ParseSwitch(std::string_view text) {
  static const std::map<std::string, bool> kWords = {
      {"true", true}, {"false", false}, {"1", true},  {"0", false},
      {"yes", true},  {"no", false},    {"on", true}, {"off", false}};
  const auto found = kWords.find(Lowered(text));
  if (found == kWords.end()) throw Invalid("must be true or false, not {}", Quoted(text));
  return found->second;
}

std::uint64_t ParseCount(std::string_view text, std::uint64_t least) {
  // As a double, so that 1e9 works. Every count in range is exact.
  const double number = ParseAs<double>(text).value_or(-1);
  if (number >= static_cast<double>(least) && number <= kLargestCount) {
    const auto count = static_cast<std::uint64_t>(number);
    if (static_cast<double>(count) == number) return count;
  }
  throw Invalid("must be a whole number from {} to {}, not {}", least, kLargestCount, Quoted(text));
}

Seconds ParseDuration(std::string_view text, Seconds least) {
  static const std::map<std::string_view, double> kUnits = {
      {"", 1}, {"s", 1}, {"m", 60}, {"h", 3600}};
  double number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  const auto unit = kUnits.find(std::string_view(stop, end));
  if (error == std::errc() && unit != kUnits.end()) {
    const double seconds = number * unit->second;
    if (least.count() <= seconds && seconds <= kLongestDuration.count()) return Seconds(seconds);
  }
  throw Invalid("must be a time from {} s to a year, such as 90, 5m or 1.5h, not {}", least.count(),
                Quoted(text));
}

}  // namespace

Binding Switch(bool& value) {
  return {.kind = Binding::Kind::kSwitch,
          .set = [&value](std::string_view text) { value = ParseSwitch(text); },
          .get = [&value] { return fmt::to_string(value); }};
}

Binding Text(std::string& value, std::string placeholder) {
  return {.placeholder = std::move(placeholder),
          .set = [&value](std::string_view text) { value = text; },
          .get = [&value] { return value; }};
}

Binding Path(std::filesystem::path& value, std::string placeholder) {
  return {.kind = Binding::Kind::kPath,
          .placeholder = std::move(placeholder),
          .set =
              [&value](std::string_view text) {
                // Or --token-file "$UNSET" would quietly let everyone in.
                if (text.empty()) throw Invalid("must be a path, but is empty");
                value = text;
              },
          .get = [&value] { return value.string(); }};
}

Binding Count(std::uint64_t& value, std::uint64_t least) {
  return {.placeholder = "N",
          .set = [&value, least](std::string_view text) { value = ParseCount(text, least); },
          .get = [&value] { return fmt::to_string(value); }};
}

Binding Duration(Seconds& value, Seconds least) {
  return {.placeholder = "TIME",
          .set = [&value, least](std::string_view text) { value = ParseDuration(text, least); },
          .get = [&value] { return fmt::format("{}s", value.count()); }};
}

Binding HostAndPort(Address& value) {
  return {.placeholder = "HOST:PORT",
          .set = [&value](std::string_view text) { value = ParseAddress(text); },
          .get = [&value] { return value.text(); }};
}

Binding HostAndPort(std::optional<Address>& value) {
  return {.placeholder = "HOST:PORT",
          .set =
              [&value](std::string_view text) {
                value = text == "off" ? std::nullopt : std::optional(ParseAddress(text));
              },
          .get = [&value] { return value ? value->text() : "off"; }};
}

Binding Choice(log::Format& value) { return OneOf(value, {"text", "json"}); }

Binding Choice(log::Level& value) { return OneOf(value, {"info", "warning", "error"}); }

}  // namespace throng::ops
