#pragma once

// A benchmark's report is JSON. These put it into words.

#include <string>

#include "client/cli/json.h"

namespace throng::cli {

// Such as "boids/small".
std::string LabelOf(const Json& entry);
bool IsTimed(const Json& entry);

// The checks and figures of one benchmark.
std::string FormatEntry(const Json& entry);
// One row for each benchmark that was timed.
std::string FormatSummary(const Json& report);

// Reads two reports, and pairs the benchmarks that both have timed. Throws InputError.
Json CompareReports(const std::string& before_path, const std::string& after_path);
std::string FormatComparison(const Json& comparison);

}  // namespace throng::cli
