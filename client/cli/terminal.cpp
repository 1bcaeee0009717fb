#include "client/cli/terminal.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>

namespace throng::cli {

bool IsAtTerminal() { return isatty(STDERR_FILENO) != 0; }

std::size_t TerminalWidth() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void Remark(const std::string& line) {
  if (IsAtTerminal()) std::fputs(fmt::format("{}throng: {}\n", kEraseLine, line).c_str(), stderr);
}

}  // namespace throng::cli
