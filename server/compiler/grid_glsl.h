#pragma once

#include <string>

#include "server/manifest/definition.h"
#include "server/manifest/state_schema.h"

namespace throng::model {

// Each grid's image, and the functions that read and write it.
std::string GridsGlsl(const StateSchema& schema);

// NAME_downhill() for each grid that a distance pass fills. It follows the primitives' libraries.
std::string DownhillGlsl(const Definition& definition);

}  // namespace throng::model
