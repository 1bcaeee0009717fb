#pragma once

// A benchmark's report is JSON. These put it into words.

#include <string>

#include "client/cli/json_output.h"

namespace throng::cli {

// A string or a number of the report. JSON has null in place of a number that is not finite.
std::string Text(const Json& value);
std::string Fixed(const Json& value, int decimals, double unit = 1);

// Such as "boids/small".
std::string LabelOf(const Json& entry);
bool IsTimed(const Json& entry);

// The checks and figures of one benchmark.
std::string FormatEntry(const Json& entry);
// One row for each benchmark that was timed.
std::string FormatSummary(const Json& report);

}  // namespace throng::cli
