#pragma once

#include "throng/v1/model.pb.h"

namespace throng::model {

// Throws Error unless the engine can hold the grid.
void CheckGrid(const v1::Model& model, const v1::Grid& grid);

}  // namespace throng::model
