#include "server/base/name_lookup.h"

#include <cctype>
#include <numeric>

#include "server/base/printable.h"

namespace throng {
namespace {

constexpr std::size_t kLongestQuote = 80;

// Levenshtein distance, ignoring the case of what was typed.
std::size_t EditDistance(std::string_view typed, std::string_view name) {
  std::vector<std::size_t> row(name.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : typed) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replace = diagonal + (std::tolower(letter) == name[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string Quoted(std::string_view text) {
  std::size_t length = std::min(text.size(), kLongestQuote);
  const auto inside_character = [&] { return (text[length] & 0xC0) == 0x80; };
  while (length > 0 && length < text.size() && inside_character()) --length;
  std::string shown(text.substr(0, length));
  // A space in the place of a tab or a line break would hide what is wrong with the text.
  std::ranges::replace_if(shown, [](unsigned char c) { return std::iscntrl(c) != 0; }, '?');
  return fmt::format("'{}{}'", Printable(shown), length < text.size() ? "..." : "");
}

std::string FileLabel(std::string_view file_name) {
  constexpr std::size_t kLongest = 200;
  if (file_name.empty()) return "the file";
  return file_name.size() > kLongest ? Quoted(file_name) : Printable(file_name);
}

std::string Listed(const std::vector<std::string>& names) {
  std::string list;
  for (const std::string& name : names) list += (list.empty() ? "" : ", ") + name;
  return list;
}

std::string NearestName(std::string_view name, const std::vector<std::string>& valid) {
  if (valid.empty()) return {};
  const std::string_view typed = name.substr(0, kLongestQuote);
  const std::string& nearest = *std::ranges::min_element(
      valid, {}, [&](const std::string& candidate) { return EditDistance(typed, candidate); });
  return EditDistance(typed, nearest) <= 1 + typed.size() / 3 ? nearest : "";
}

std::string UnknownName(std::string_view what, std::string_view name,
                        const std::vector<std::string>& valid) {
  const std::string unknown = fmt::format("unknown {} {}", what, Quoted(name));
  if (valid.empty()) return unknown + "; there are none";

  const std::string nearest = NearestName(name, valid);
  const std::string hint = nearest.empty() ? "." : fmt::format("; did you mean '{}'?", nearest);

  // gRPC refuses a status message of more than a few kilobytes.
  constexpr std::size_t kMostListed = 48;
  const std::vector shown(valid.begin(), valid.begin() + std::min(valid.size(), kMostListed));
  return fmt::format("{}{} Valid: {}{}", unknown, hint, Listed(shown),
                     shown.size() < valid.size() ? ", ..." : "");
}

}  // namespace throng
