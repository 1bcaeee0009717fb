#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace throng {

std::string_view Trimmed(std::string_view text);
std::string Lowered(std::string_view text);
std::string Uppered(std::string_view text);

// Whether the text is not empty, and holds only ASCII letters, digits and these marks.
bool IsAlphanumericOr(std::string_view text, std::string_view marks);

// The parts between separators, trimmed.
std::vector<std::string_view> Split(std::string_view text, char separator);

// The items of "a, b" or "[a, b]".
std::vector<std::string_view> SplitList(std::string_view text);

// The whole text as a number of this type, whatever the locale.
template <typename Number>
std::optional<Number> ParseAs(std::string_view text) {
  Number number{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

// The same for a double, which may have a plus sign.
std::optional<double> ParseNumber(std::string_view text);

}  // namespace throng
