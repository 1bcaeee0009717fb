#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace throng::client::os {

// After this, the standard streams carry bytes unchanged, and a terminal reads them as UTF-8 with
// ANSI's control sequences.
void PrepareStandardStreams();
// Whether standard error is a terminal.
bool IsAtTerminal();
// That terminal's width in columns, if it tells.
std::optional<std::size_t> TerminalWidth();
// The text as one word for the user's shell, which on Windows is taken to be PowerShell.
std::string QuoteForShell(std::string_view text);

}  // namespace throng::client::os
