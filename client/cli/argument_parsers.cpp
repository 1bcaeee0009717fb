#include "client/cli/argument_parsers.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <string_view>

#include "client/lib/address/address.h"
#include "client/lib/files/format_check.h"
#include "client/lib/files/input_error.h"
#include "client/lib/files/paths.h"

namespace throng::cli {
namespace {

std::string_view Trim(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

[[noreturn]] void Refuse(std::string_view text, std::string_view expected) {
  throw client::InputError(fmt::format("'{}' is not {}", text, expected));
}

template <typename Number>
std::optional<Number> Read(std::string_view text) {
  text = Trim(text);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool read_all = error == std::errc() && end == text.data() + text.size();
  if (!read_all || !std::isfinite(number)) return std::nullopt;
  return number;
}

template <typename Whole>
Whole ParseWholeFrom(Whole least, std::string_view text) {
  const auto number = Read<Whole>(text);
  if (number && *number >= least) return *number;
  Refuse(text,
         fmt::format("a whole number from {} to {}", least, std::numeric_limits<Whole>::max()));
}

std::vector<std::string_view> Split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    parts.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

}  // namespace

// The API has no use for other characters, and protobuf could not even send invalid UTF-8.
std::string ParseText(const std::string& text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) return text;
  Refuse(text, "plain ASCII text");
}

std::string ParsePath(const std::string& text) {
  if (text.empty()) Refuse(text, "a file name");
  return text;
}

std::string ParseSavePath(const std::string& text) {
  client::RefuseOtherFormats(text, "a simulation", {".throng", ".toml"});
  return ParsePath(text);
}

std::uint64_t ParseWhole(const std::string& text) { return ParseWholeFrom<std::uint64_t>(0, text); }

std::uint32_t ParseCount(const std::string& text) { return ParseWholeFrom<std::uint32_t>(1, text); }

double ParseFinite(const std::string& text) {
  if (const auto number = Read<double>(text)) return *number;
  Refuse(text, "a finite number");
}

double ParsePositive(const std::string& text) {
  if (const auto number = Read<double>(text); number > 0.0) return *number;
  Refuse(text, "a number above 0");
}

Size ParseSize(const std::string& text) {
  const auto side = [](std::string_view part) { return Read<std::uint32_t>(part).value_or(0); };
  if (const auto parts = Split(text, "xX"); parts.size() == 2) {
    const Size size = {.width = side(parts[0]), .height = side(parts[1])};
    if (size.IsValid()) return size;
  }
  Refuse(text,
         fmt::format("WIDTHxHEIGHT with sides from 1 to {}, such as 1280x720", Size::kLongestSide));
}

std::uint32_t ParseShutter(const std::string& text) {
  if (const auto steps = Read<std::uint32_t>(text)) return *steps;
  Refuse(text, "a whole number of steps");
}

std::uint32_t ParseBits(const std::string& text) {
  const std::uint32_t bits = Read<std::uint32_t>(text).value_or(0);
  if (bits == 8 || bits == 16) return bits;
  Refuse(text, "8 or 16");
}

double ParseDpi(const std::string& text) {
  const double dpi = Read<double>(text).value_or(0);
  if (dpi >= kLeastDpi && dpi <= kMostDpi) return dpi;
  Refuse(text, fmt::format("a number from {} to {}", kLeastDpi, kMostDpi));
}

std::vector<double> ParsePoint(const std::string& text) {
  const auto parts = Split(text, ",");
  std::vector<double> point;
  for (const std::string_view part : parts) {
    if (const auto coordinate = Read<double>(part)) point.push_back(*coordinate);
  }
  if (point.size() == parts.size() && (point.size() == 2 || point.size() == 3)) return point;
  Refuse(text, "X,Y or X,Y,Z");
}

std::pair<std::string, std::string> ParseAssignment(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos) Refuse(text, "KEY=VALUE");
  const std::string_view view = text;
  return {ParseText(std::string(Trim(view.substr(0, equals)))),
          ParseText(std::string(Trim(view.substr(equals + 1))))};
}

std::pair<std::string, std::string> ParseInput(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos || equals + 1 == text.size()) {
    Refuse(text, "INPUT=FILE, such as agents=flock.csv");
  }
  return {ParseText(text.substr(0, equals)), text.substr(equals + 1)};
}

std::pair<std::string, std::string> ParseColumn(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos) Refuse(text, "FIELD=HEADER, such as x=easting");
  return {ParseText(std::string(Trim(text.substr(0, equals)))),
          client::ValidUtf8(text.substr(equals + 1))};
}

std::string ParseMoment(const std::string& text) {
  if (text.empty() || text.ends_with('=')) Refuse(text, "a moment, such as 12, frame=12 or last");
  return client::ValidUtf8(text);
}

std::string ParseCondition(const std::string& text) {
  if (Trim(text).empty()) Refuse(text, "a condition, such as \"order > 0.9\"");
  return ParseText(text);
}

std::string ParseAddress(const std::string& text) {
  client::Address::Parse(text);
  return text;
}

}  // namespace throng::cli
