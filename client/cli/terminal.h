#pragma once

#include <string>

namespace throng::cli {

inline constexpr const char* kEraseLine = "\r\033[K";

// Tells someone at a terminal of a trouble that does not end the command.
void Remark(const std::string& line);

}  // namespace throng::cli
