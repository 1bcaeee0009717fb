#pragma once

// The files of TSPLIB, Gerhard Reinelt's library of travelling salesman problems (1991).

#include <string>
#include <string_view>

#include "server/tables/point_list.h"

namespace throng::formats {

bool IsTsplib(std::string_view text);

// Reads nodes that lie in a plane. Throws Error with the line.
PointList ReadTsplib(std::string_view text, const std::string& file_name);

}  // namespace throng::formats
