#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "server/manifest/primitive_syntax.h"
#include "server/manifest/toml_binding.h"

namespace throng::model {

// Throws Error, with the line of the entry at fault, unless the engine can run the manifest.
void CheckManifest(const v1::Manifest& manifest, const Primitives& primitives,
                   const Origins& origins);

// The rest also serves the checks of primitives. Each throws Error.

void Require(bool condition, std::string_view problem);
// The parameter, which may be one of the look only while drawing.
const v1::Parameter& Visible(const v1::Model& model, std::string_view name, bool drawing = false);
void CheckSize(const v1::Model& model, const std::string& expression, bool drawing = false);
// `over` must name a grid of floats, or be one of the others.
void CheckDomain(const v1::Model& model, const std::string& over,
                 std::vector<std::string> others = {});

}  // namespace throng::model
