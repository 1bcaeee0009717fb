#pragma once

#include <string>
#include <string_view>

#include "throng/v1/model.pb.h"

namespace throng::model {

// Throws Error unless the engine can hold the grid.
void CheckGrid(const v1::Model& model, const v1::Grid& grid);

// The grid of that name, for a primitive that works only in 2D. Throws Error if it is 3D.
const v1::Grid& FlatGrid(const v1::Model& model, const std::string& name,
                         std::string_view primitive);

}  // namespace throng::model
