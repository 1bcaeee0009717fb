#pragma once

#include <cstddef>
#include <string>

namespace throng::cli {

inline constexpr const char* kEraseLine = "\r\033[K";

// Whether standard error is a terminal.
bool IsAtTerminal();
// In columns.
std::size_t TerminalWidth();

// Tells someone at a terminal of a trouble that does not end the command.
void Remark(const std::string& line);

}  // namespace throng::cli
