#pragma once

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

// The whole text as a number, whatever the locale.
std::optional<double> ParseNumber(std::string_view text);

}  // namespace throng
