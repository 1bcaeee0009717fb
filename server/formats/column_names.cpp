#include "server/formats/column_names.h"

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <cctype>
#include <initializer_list>
#include <vector>

#include "server/formats/csv_scanner.h"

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

// Whether the word is the stem with one of the affixes before or after it.
bool IsStemWith(std::string_view word, std::string_view stem,
                std::initializer_list<std::string_view> affixes) {
  return (word.starts_with(stem) && IsOneOf(word.substr(stem.size()), affixes)) ||
         (word.ends_with(stem) && IsOneOf(word.substr(0, word.size() - stem.size()), affixes));
}

}  // namespace

// NumPy starts its header with "#", and some programs put names in single quotes.
std::string KeyOf(std::string_view header) {
  if (header.starts_with('#')) header = Trim(header.substr(1));
  if (header.size() > 1 && header.starts_with('\'') && header.ends_with('\'')) {
    header = header.substr(1, header.size() - 2);
  }
  std::string key(header);
  for (char& c : key) {
    c = c == ' ' || c == '-' ? '_' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  }
  return key;
}

NameAndUnit SplitUnit(std::string_view header) {
  const std::size_t start = header.find_first_of("([/");
  if (start == kNone || start == 0) return {KeyOf(header)};
  const std::string name = KeyOf(Trim(header.substr(0, start)));
  const std::string_view rest = header.substr(start);
  if (IsBracketed(rest)) return {name, KeyOf(Trim(rest.substr(1, rest.size() - 2)))};
  // A delimiter in it shows that the row was split at the wrong one.
  const std::string_view unit = Trim(rest.substr(1));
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

bool NamesTime(std::string_view header) {
  const std::string word = LettersOf(header);
  const auto counts = [&](std::string_view stem) {
    return IsStemWith(word, stem,
                      {"", "s", "id", "idx", "index", "n", "no", "nr", "num", "number"});
  };
  const auto measures = [&](std::string_view stem) {
    return IsStemWith(word, stem,
                      {"", "s", "sec", "secs", "seconds", "ms", "us", "ns", "min", "hours", "pos",
                       "position", "sim", "global", "elapsed", "utc", "date", "point"});
  };
  for (const std::string_view stem : {"frame", "step", "timestep", "tick", "iteration", "slice"}) {
    if (counts(stem)) return true;
  }
  // Without their separators, "post" and "tus" would pass too.
  const bool is_t = word == "t" || IsOneOf(SplitUnit(header).name, {"t_s", "t_ms", "t_sec", "t_min",
                                                                    "pos_t", "position_t"});
  return is_t || measures("time") || measures("timestamp") || IsOneOf(word, {"seconds", "date"});
}

int LikenessToAxis(std::string_view header, std::string_view axis) {
  const std::string word = LettersOf(header);
  if (IsStemWith(word, axis,
                 {"", "cor", "coord", "coordinate", "pos", "position", "loc", "location", "center",
                  "centre", "centroid", "m", "cm", "mm", "um", "px", "c", "p"})) {
    return 3;
  }
  std::vector<std::string> parts;
  boost::split(parts, SplitUnit(header).name, boost::is_any_of("_.:"));
  const auto has = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(parts, [&](const auto& part) { return IsOneOf(part, words); });
  };
  if (has({"v", "vel", "velocity", "speed", "acc", "acceleration", "force"})) return 0;
  if (has({axis})) return 2;
  const bool on_a_map =
      (IsOneOf(axis, {"x", "longitude"}) && has({"longitude", "lon", "long", "lng"})) ||
      (IsOneOf(axis, {"y", "latitude"}) && has({"latitude", "lat"})) ||
      (axis == "x" && has({"easting", "east"})) || (axis == "y" && has({"northing", "north"})) ||
      (axis == "z" && has({"altitude", "alt", "elevation", "height"}));
  return on_a_map ? 1 : 0;
}

}  // namespace throng::formats
