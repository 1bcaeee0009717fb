#pragma once

#include <string>

#include "server/manifest/state_schema.h"

namespace throng::model {

// Each grid's image, and the functions that read and write it.
std::string GridsGlsl(const StateSchema& schema);

}  // namespace throng::model
