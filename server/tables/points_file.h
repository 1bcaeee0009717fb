#pragma once

#include <string>

#include "server/tables/point_list.h"
#include "throng/v1/scene.pb.h"

namespace throng::formats {

// Reads a table or a TSPLIB file. The result has at least one point. Throws Error with the line,
// which is an AdvisedError if another reading would do.
PointList ReadPoints(std::string bytes, const std::string& file_name, const v1::Reading& reading);

}  // namespace throng::formats
