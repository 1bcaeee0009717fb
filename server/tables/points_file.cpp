#include "server/tables/points_file.h"

#include <GeographicLib/DMS.hpp>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <tuple>
#include <utility>

#include "server/base/name_lookup.h"
#include "server/base/printable.h"
#include "server/base/text_decoding.h"
#include "server/formats/reading_advice.h"
#include "server/tables/column_choice.h"
#include "server/tables/column_names.h"
#include "server/tables/moment.h"
#include "server/tables/tsplib.h"

namespace throng::formats {
namespace {

using GeographicLib::DMS;
using Names = std::vector<std::string>;

constexpr std::size_t kLongestName = 200;

Names Fields() { return {"x", "y", "latitude", "longitude", "name"}; }
Names OtherLatitudes() { return {"lat", "location_lat", "decimallatitude", "stop_lat"}; }
Names OtherLongitudes() {
  return {"lon", "lng", "long", "location_long", "decimallongitude", "stop_lon"};
}
Names OtherNames() { return {"city", "town", "place", "station", "stop_name", "site", "label"}; }

Names KnownHeaders(const v1::Reading& reading) {
  Names known = ColumnChoice::ExpectedHeaders(Fields(), reading);
  known.insert(known.end(), {"lat", "lon", "lng"});
  return known;
}

// What makes degrees north or east of a number in this unit, such as "°w" or "rad".
double DegreesPer(const std::string& unit) {
  if (unit.starts_with("rad")) return 180 / std::numbers::pi;
  for (const char* prefix : {"", "°", "°_", "deg_", "degrees_"}) {
    for (const char* side : {"s", "south", "w", "west"}) {
      if (unit == std::string(prefix) + side) return -1;
    }
  }
  return 1;
}

// Takes 52.41 as well as 52°24'36"N.
double ParseDegrees(const CsvSheet::Row& row, std::size_t column, DecimalMark mark, bool latitude,
                    double factor) {
  constexpr std::size_t kLongestAngle = 40;
  const std::string_view cell = row.Cell(column);
  double degrees = 0;
  if (cell.empty() || cell.size() > kLongestAngle || NumberInCell(cell, mark)) {
    degrees = factor * ParseDoubleCell(cell, mark);
  } else {
    std::string angle = row.Text(column);
    std::erase(angle, ' ');
    std::ranges::replace(angle, ',', '.');
    DMS::flag axis = DMS::NONE;
    try {
      degrees = DMS::Decode(angle, axis);
    } catch (const GeographicLib::GeographicErr&) {
      throw Invalid("{} is not a number of degrees", Quoted(cell));
    }
    if (axis == DMS::NONE) degrees *= factor;
    if (axis == (latitude ? DMS::LONGITUDE : DMS::LATITUDE)) degrees = NAN;
  }
  if (latitude ? std::abs(degrees) <= 90 : degrees >= -180 && degrees <= 360) return degrees;
  throw Invalid("{} is not a {}", Quoted(cell),
                latitude ? "latitude, from -90 to 90" : "longitude, from -180 to 360");
}

class PointsReader {
 public:
  PointsReader(std::string_view text, const std::string& file_name, const v1::Reading& reading)
      : sheet_(text, file_name, KnownHeaders(reading)), choice_(sheet_, reading) {
    FindAxes();
    FindNames();
    // Points may well have dates, and are all taken unless a moment is asked for.
    if (reading.has_moment()) moment_ = Moment(sheet_, choice_, reading.moment());
    list_.warnings = choice_.Warnings(Fields());
  }

  PointList Read() && {
    sheet_.RefuseRowsAboveHeader(axes_);
    const DecimalMark mark = sheet_.FindDecimalMark(axes_);
    std::size_t count = 0;
    sheet_.ForEachRow([&](const CsvSheet::Row& row) {
      if (!moment_.Has(row) || ++count > kMostPoints) return;
      list_.entries.push_back({{ReadAxis(row, 0, mark), ReadAxis(row, 1, mark)},
                               names_ ? Printable(row.Text(*names_).substr(0, kLongestName)) : "",
                               row.line()});
    });
    CheckPointCount(count, sheet_.file_name());
    return std::move(list_);
  }

 private:
  void FindAxes() {
    auto x = choice_.Find("x");
    auto y = choice_.Find("y");
    const bool degrees_chosen = choice_.IsChosen("latitude") || choice_.IsChosen("longitude");
    if (degrees_chosen || (!(x && y) && !choice_.IsChosen("x") && !choice_.IsChosen("y"))) {
      const auto longitude = choice_.Find("longitude", OtherLongitudes());
      const auto latitude = choice_.Find("latitude", OtherLatitudes());
      list_.in_degrees = degrees_chosen || longitude || latitude || SeemsInDegrees();
      if (list_.in_degrees) std::tie(x, y) = std::pair(longitude, latitude);
    }
    Names missing;
    for (const auto& [axis, column] : {std::pair(0, x), {1, y}}) {
      if (column) {
        axes_.push_back(*column);
        choice_.MarkUsed(*column);
      } else {
        missing.emplace_back(FieldOf(axis));
      }
    }
    if (missing.empty()) return;
    // Two unknown columns could as well be latitude and longitude, so their order is no guide.
    v1::ReadingAdvice advice = choice_.AdviceWithout(missing, /*guess_by_place=*/false);
    if (!list_.in_degrees && axes_.empty()) {
      advice.mutable_cause()->append(" (for degrees, choose latitude and longitude instead)");
    }
    throw AdvisedError(advice);
  }

  // Such as "gps_lat" and "gps_lon", which must not be advised as x and y.
  bool SeemsInDegrees() const {
    return std::ranges::any_of(sheet_.headers(), [](const std::string& header) {
      return LikenessToAxis(header, "latitude") > 0;
    });
  }

  void FindNames() {
    try {
      names_ = choice_.Find("name", OtherNames());
    } catch (const Error&) {
      // Names are not worth a refusal. Their columns are said to be ignored.
      return;
    }
    if (!names_ && !choice_.IsChosen("name") && sheet_.has_row_names() && !sheet_.HoldsNumbers(0)) {
      names_ = 0;
    }
    if (names_) choice_.MarkUsed(*names_);
  }

  const char* FieldOf(int axis) const {
    if (list_.in_degrees) return axis == 0 ? "longitude" : "latitude";
    return axis == 0 ? "x" : "y";
  }

  double ReadAxis(const CsvSheet::Row& row, int axis, DecimalMark mark) const {
    const std::size_t column = axes_[axis];
    try {
      if (list_.in_degrees) {
        return ParseDegrees(row, column, mark, axis == 1, DegreesPer(sheet_.UnitOf(column)));
      }
      return ParseDoubleCell(row.Cell(column), mark);
    } catch (const Error& error) {
      throw Invalid("{}, line {}, column {} ({}): {}", sheet_.file_name(), row.line(), column + 1,
                    FieldOf(axis), error.what());
    }
  }

  CsvSheet sheet_;
  ColumnChoice choice_;
  Moment moment_;
  std::vector<std::size_t> axes_;
  std::optional<std::size_t> names_;
  PointList list_;
};

}  // namespace

PointList ReadPoints(std::string bytes, const std::string& file_name, const v1::Reading& reading) {
  const std::string text = DecodeText(std::move(bytes), file_name);
  if (IsTsplib(text)) return ReadTsplib(text, file_name);
  return PointsReader(text, file_name, reading).Read();
}

}  // namespace throng::formats
