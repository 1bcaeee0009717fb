#pragma once

// What a header says about its column.

#include <string>
#include <string_view>

namespace throng::formats {

// A header as it is compared: in lower case, and with '_' for a blank or a hyphen.
std::string KeyOf(std::string_view header);

// The keys of the two parts of "x (mm)", "x [mm]" or "x/mm".
struct NameAndUnit {
  std::string name;
  // Empty if the header has none.
  std::string unit;
};
NameAndUnit SplitUnit(std::string_view header);

// Such as "(mm)" or "[m/s]".
bool IsBracketed(std::string_view cell);
// That, or a common unit such as "mm" or "m/s".
bool IsUnit(std::string_view cell);
bool MeansDegrees(std::string_view unit);

// A counter, such as a frame's number, fixes a moment by itself.
enum class TimeKind { kCounter, kDate, kClock, kNone };
TimeKind TimeKindOf(std::string_view header);

// How likely other programs are to mean an axis such as "x" or "latitude" by this header. 0 is not
// at all.
int LikenessToAxis(std::string_view header, std::string_view axis);

}  // namespace throng::formats
