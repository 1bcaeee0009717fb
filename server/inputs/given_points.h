#pragma once

// The points of a v1::GivenInput, and where they lie in a world.

#include <google/protobuf/struct.pb.h>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "server/inputs/point_marker.h"
#include "server/tables/map_projection.h"
#include "server/tables/points_file.h"
#include "throng/v1/checkpoint.pb.h"

namespace throng::engine {

// Projects those in degrees. It leaves the input's names and world size unset.
v1::GivenInput GivenPoints(const formats::PointList& list, const v1::Reading& reading);
// From a scene's list of [x, y]. Throws Error.
formats::PointList ListedPoints(const std::string& input, const google::protobuf::Value& list);
google::protobuf::Value ListOf(const std::vector<PointMarker::Point>& points);

// Throws Error if they are incomplete, and AdvisedError if one is outside the world that they were
// given for.
void CheckPoints(const v1::GivenInput& given);

// Fitted points keep their proportions in any world. Others keep their place in its picture.
std::vector<PointMarker::Point> PointsIn(const v1::GivenInput& given, const World& world);
formats::Fit FitOf(const v1::GivenInput& given, const World& world);
// Nothing unless they were given in degrees.
std::optional<formats::Map> MapOf(const v1::GivenInput& given);

// Nothing unless they huddle in a small part of the world.
std::optional<v1::ReadingAdvice> AdviceOnSpread(const v1::GivenInput& given, const World& world);

// Such as "food.csv, line 7".
std::string LocatePoint(const v1::GivenInput& given, std::size_t point);

}  // namespace throng::engine
