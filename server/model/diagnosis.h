#pragma once

#include <string>

#include "server/base/error.h"
#include "server/model/manifest.h"
#include "server/model/place.h"
#include "server/model/translation.h"

namespace throng::model {

// The first of a translation's errors, put at a line of the model's own and in its author's terms.
Error Diagnose(const Definition& definition, const Translation& translation,
               const std::string& errors);

// Where the model defines a function, or else where model.toml asks for it.
Place PlaceOfFunction(const Definition& definition, const std::string& name);

}  // namespace throng::model
