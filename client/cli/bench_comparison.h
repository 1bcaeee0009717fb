#pragma once

#include <string>

#include "client/cli/json_output.h"

namespace throng::cli {

// Reads two reports, and pairs the benchmarks that both have timed. Throws InputError.
Json CompareReports(const std::string& before_path, const std::string& after_path);
std::string FormatComparison(const Json& comparison);

}  // namespace throng::cli
