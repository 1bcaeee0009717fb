#pragma once

#include <optional>
#include <string>

#include "client/cli/options.h"

namespace throng::cli {

// Those of the picture at this path, if it is a PNG file that a view could match.
std::optional<PngFacts> ReadPngFacts(const std::string& path);

}  // namespace throng::cli
