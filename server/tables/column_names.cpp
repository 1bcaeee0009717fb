#include "server/tables/column_names.h"

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <cctype>
#include <initializer_list>
#include <vector>

#include "server/base/strings.h"
#include "server/tables/csv_scanner.h"

namespace throng::formats {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

bool IsOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// The name's letters and digits, since "FrameID", "frame_id" and "Frame.ID" all mean the same.
std::string LettersOf(std::string_view header) {
  std::string letters = SplitUnit(header).name;
  std::erase_if(letters, [](unsigned char c) { return std::isalnum(c) == 0; });
  return letters;
}

// In lower case: "CapitalLatitude" and "capital-latitude" both have two.
std::vector<std::string> WordsOf(std::string_view header) {
  std::string spaced;
  for (const char c : header.substr(0, header.find_first_of("([/", 1))) {
    const bool after_lower = !spaced.empty() && spaced.back() >= 'a' && spaced.back() <= 'z';
    if (after_lower && c >= 'A' && c <= 'Z') spaced += ' ';
    spaced += c;
  }
  std::vector<std::string> words;
  boost::split(words, KeyOf(WithoutBlanks(spaced)), boost::is_any_of("_.:"));
  return words;
}

bool HasOneOf(const std::vector<std::string>& words, std::initializer_list<std::string_view> any) {
  return std::ranges::any_of(words, [&](const std::string& word) { return IsOneOf(word, any); });
}

// Whether the word is the stem with one of the affixes before or after it.
bool IsStemWith(std::string_view word, std::string_view stem,
                std::initializer_list<std::string_view> affixes) {
  return (word.starts_with(stem) && IsOneOf(word.substr(stem.size()), affixes)) ||
         (word.ends_with(stem) && IsOneOf(word.substr(0, word.size() - stem.size()), affixes));
}

}  // namespace

// NumPy starts its header with "#", and some programs put names in single quotes.
std::string KeyOf(std::string_view header) {
  if (header.starts_with('#')) header = WithoutBlanks(header.substr(1));
  if (header.size() > 1 && header.starts_with('\'') && header.ends_with('\'')) {
    header = header.substr(1, header.size() - 2);
  }
  std::string key = Lowered(header);
  std::ranges::replace_if(key, [](char c) { return c == ' ' || c == '-'; }, '_');
  return key;
}

NameAndUnit SplitUnit(std::string_view header) {
  const std::size_t start = header.find_first_of("([/");
  if (start == kNone || start == 0) return {KeyOf(header)};
  const std::string name = KeyOf(WithoutBlanks(header.substr(0, start)));
  const std::string_view rest = header.substr(start);
  if (IsBracketed(rest)) return {name, KeyOf(WithoutBlanks(rest.substr(1, rest.size() - 2)))};
  // A delimiter in it shows that the row was split at the wrong one.
  const std::string_view unit = WithoutBlanks(rest.substr(1));
  if (rest.starts_with('/') && unit.find_first_of(" \t,;|") == kNone) return {name, KeyOf(unit)};
  return {KeyOf(header)};
}

bool IsBracketed(std::string_view cell) {
  if (!cell.starts_with('(') && !cell.starts_with('[')) return false;
  return cell.find(cell.front() == '(' ? ')' : ']') == cell.size() - 1;
}

bool MeansDegrees(std::string_view unit) {
  return IsOneOf(unit, {"deg", "degree", "degrees", "°"});
}

bool IsUnit(std::string_view cell) {
  std::vector<std::string> parts;
  if (!IsBracketed(cell)) boost::split(parts, cell, boost::is_any_of("/"));
  return std::ranges::all_of(parts, [](const std::string& part) {
    return MeansDegrees(part) || IsOneOf(part, {"km", "m", "cm", "mm", "um", "µm", "nm", "micron",
                                                "px", "pixel", "s", "sec", "ms", "rad"});
  });
}

// "reaction_time" or "step_length" may well belong to an agent, so most words count only in
// company that is known.
TimeKind TimeKindOf(std::string_view header) {
  const std::string letters = LettersOf(header);
  const std::vector<std::string> words = WordsOf(header);
  for (const std::string_view stem :
       {"frame", "fr", "step", "timestep", "tick", "iter", "iteration", "slice", "image"}) {
    const bool counts = IsStemWith(
        letters, stem, {"", "s", "id", "idx", "index", "n", "no", "nr", "num", "number", "sim"});
    if (counts && letters != "image" && letters != "images") return TimeKind::kCounter;
  }
  // DeepLabCut numbers its frames under "coords".
  if (words.back() == "frame" || letters == "coords") return TimeKind::kCounter;
  if (IsStemWith(letters, "date", {"", "gps", "local", "utc"})) return TimeKind::kDate;
  const bool clock =
      IsOneOf(letters, {"t", "seconds"}) || HasOneOf(words, {"timestamp", "datetime"}) ||
      letters.starts_with("datetime") || letters.ends_with("timestamp") ||
      IsOneOf(SplitUnit(header).name, {"t_s", "t_ms", "t_sec", "t_min", "pos_t", "position_t"}) ||
      IsStemWith(
          letters, "time",
          {"",     "s",       "sec",   "secs",      "seconds",     "ms",    "us",    "ns",
           "min",  "hours",   "point", "sim",       "global",      "local", "utc",   "gps",
           "unix", "elapsed", "trial", "recording", "acquisition", "video", "frame", "metadata"});
  return clock ? TimeKind::kClock : TimeKind::kNone;
}

int LikenessToAxis(std::string_view header, std::string_view axis) {
  const std::string word = LettersOf(header);
  if (IsStemWith(word, axis,
                 {"", "cor", "coord", "coordinate", "pos", "position", "loc", "location", "center",
                  "centre", "centroid", "m", "cm", "mm", "um", "px", "c", "p"})) {
    return 3;
  }
  const std::vector<std::string> words = WordsOf(header);
  const auto has = [&](std::initializer_list<std::string_view> any) {
    return HasOneOf(words, any);
  };
  if (has({"v", "vel", "velocity", "speed", "acc", "acceleration", "force"})) return 0;
  if (has({axis})) return 2;
  const bool otherwise =
      (IsOneOf(axis, {"x", "longitude"}) && has({"longitude", "lon", "long", "lng"})) ||
      (IsOneOf(axis, {"y", "latitude"}) && has({"latitude", "lat"})) ||
      (axis == "x" && has({"easting", "east", "col", "column"})) ||
      (axis == "y" && has({"northing", "north", "row"})) ||
      (axis == "z" && has({"altitude", "alt", "elevation", "height"}));
  return otherwise ? 1 : 0;
}

}  // namespace throng::formats
