#include "server/inputs/given_points.h"

#include <algorithm>
#include <cmath>

#include "server/formats/reading_advice.h"

namespace throng::engine {
namespace {

using google::protobuf::Value;

// Around fitted points, as a share of the world's shorter side.
constexpr double kMargin = 0.08;
constexpr double kFarthest = 1e30;

struct Bounds {
  void Add(int axis, double value) {
    least[axis] = std::min(least[axis], value);
    most[axis] = std::max(most[axis], value);
  }
  double extent(int axis) const { return most[axis] - least[axis]; }
  double middle(int axis) const { return least[axis] / 2 + most[axis] / 2; }

  formats::Map::Point least = {HUGE_VAL, HUGE_VAL};
  formats::Map::Point most = {-HUGE_VAL, -HUGE_VAL};
};

Bounds BoundsOf(const v1::GivenInput& given) {
  Bounds bounds;
  for (int i = 0; i < given.points_size(); ++i) bounds.Add(i % 2, given.points(i));
  return bounds;
}

}  // namespace

v1::GivenInput GivenPoints(const formats::PointList& list, const v1::Reading& reading) {
  v1::GivenInput given;
  *given.mutable_reading() = reading;
  std::vector<formats::Map::Point> points;
  const bool named =
      std::ranges::any_of(list.entries, [](const auto& entry) { return !entry.name.empty(); });
  for (const formats::PointList::Entry& entry : list.entries) {
    points.push_back(entry.place);
    if (entry.line != 0) given.add_lines(entry.line);
    if (named) given.add_names(entry.name);
  }

  Bounds bounds;
  formats::Map::Point origin{};
  if (list.in_degrees) {
    const auto map = formats::Map::CentredOn(points);
    for (formats::Map::Point& point : points) point = map.PointOf(point);
    given.add_map_centre(map.latitude);
    given.add_map_centre(map.longitude);
    given.mutable_reading()->set_fit(true);
  } else if (reading.fit()) {
    // A float could not tell the metres of a national grid apart.
    for (const formats::Map::Point& point : points) {
      for (const int axis : {0, 1}) bounds.Add(axis, point[axis]);
    }
    origin = {bounds.middle(0), bounds.middle(1)};
  }
  for (const formats::Map::Point& point : points) {
    for (const int axis : {0, 1}) {
      given.add_points(
          static_cast<float>(std::clamp(point[axis] - origin[axis], -kFarthest, kFarthest)));
    }
  }
  return given;
}

formats::PointList ListedPoints(const std::string& input, const Value& list) {
  if (!list.has_list_value()) {
    throw Invalid("{} must be the path of a file, or a list of [x, y]", input);
  }
  formats::CheckPointCount(list.list_value().values_size(), input);
  formats::PointList points;
  for (const Value& point : list.list_value().values()) {
    const auto& pair = point.list_value().values();
    if (pair.size() != 2 || !std::ranges::all_of(pair, &Value::has_number_value)) {
      throw Invalid("{}, point {} must be [x, y]", input, points.entries.size() + 1);
    }
    points.entries.push_back({{pair[0].number_value(), pair[1].number_value()}});
  }
  return points;
}

Value ListOf(const std::vector<PointMarker::Point>& points) {
  Value list;
  auto& items = *list.mutable_list_value();
  for (const PointMarker::Point& point : points) {
    auto& pair = *items.add_values()->mutable_list_value();
    // The shortest decimal that reads back as the same float.
    for (const float part : point)
      pair.add_values()->set_number_value(std::stod(fmt::format("{}", part)));
  }
  return list;
}

void CheckPoints(const v1::GivenInput& given) {
  const auto& size = given.world_size();
  const auto& points = given.points();
  const auto& centre = given.map_centre();
  formats::CheckPointCount(points.size() / 2, given.name());
  const bool has_map = centre.size() == 2 && std::abs(centre[0]) <= 90 && std::isfinite(centre[1]);
  if (size.size() != 2 || points.size() % 2 != 0 || !std::isfinite(size[0] + size[1]) ||
      (!centre.empty() && !has_map)) {
    throw Invalid("the points of its input '{}' are incomplete", given.name());
  }
  for (int i = 0; i < points.size(); i += 2) {
    const float x = points[i];
    const float y = points[i + 1];
    if (!std::isfinite(x) || !std::isfinite(y)) {
      throw Invalid("{}: {} at ({}, {}) is not finite", LocatePoint(given, i / 2), given.name(), x,
                    y);
    }
    if (given.reading().fit() || (x >= 0 && x < size[0] && y >= 0 && y < size[1])) continue;
    throw formats::AdvisedError(formats::AdviseFitting(
        fmt::format("{}: {} at ({}, {}) is outside the world, which is {} wide and {} high",
                    LocatePoint(given, i / 2), given.name(), x, y, size[0], size[1])));
  }
}

formats::Fit FitOf(const v1::GivenInput& given, const World& world) {
  const Bounds bounds = BoundsOf(given);
  const double margin = kMargin * std::min(world.size[0], world.size[1]);
  formats::Fit fit{HUGE_VAL};
  for (const int axis : {0, 1}) {
    if (bounds.extent(axis) <= 0) continue;
    fit.scale = std::min(fit.scale, (world.size[axis] - 2 * margin) / bounds.extent(axis));
  }
  if (std::isinf(fit.scale)) fit.scale = 1;
  for (const int axis : {0, 1}) {
    fit.offset[axis] = world.size[axis] / 2.0 - fit.scale * bounds.middle(axis);
  }
  return fit;
}

std::vector<PointMarker::Point> PointsIn(const v1::GivenInput& given, const World& world) {
  const formats::Fit fit = FitOf(given, world);
  std::vector<PointMarker::Point> points(given.points_size() / 2);
  for (int i = 0; i < 2 * std::ssize(points); ++i) {
    const float size = world.size[i % 2];
    const double place = given.reading().fit()
                             ? fit.scale * given.points(i) + fit.offset[i % 2]
                             : 1.0 * size / given.world_size(i % 2) * given.points(i);
    points[i / 2][i % 2] =
        static_cast<float>(std::clamp<double>(place, 0, std::nextafter(size, 0.0F)));
  }
  return points;
}

std::optional<formats::Map> MapOf(const v1::GivenInput& given) {
  if (given.map_centre_size() != 2) return std::nullopt;
  return formats::Map{given.map_centre(0), given.map_centre(1)};
}

std::optional<v1::ReadingAdvice> AdviceOnSpread(const v1::GivenInput& given, const World& world) {
  constexpr int kFewestPoints = 3;
  constexpr double kLeastGain = 3;
  if (given.reading().fit() || given.points_size() < 2 * kFewestPoints ||
      FitOf(given, world).scale < kLeastGain) {
    return std::nullopt;
  }
  const Bounds bounds = BoundsOf(given);
  return formats::AdviseFitting(fmt::format(
      "the points of {} span only {:g} by {:g} of a world that is {} by {}", given.file_name(),
      bounds.extent(0), bounds.extent(1), world.size[0], world.size[1]));
}

std::string LocatePoint(const v1::GivenInput& given, std::size_t point) {
  const auto index = static_cast<int>(point);
  if (index >= given.lines_size()) return fmt::format("{}, point {}", given.file_name(), index + 1);
  return fmt::format("{}, line {}", given.file_name(), given.lines(index));
}

}  // namespace throng::engine
