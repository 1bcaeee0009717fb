#include "client/lib/os/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

namespace throng::client::os {

// They are so from the start.
void PrepareStandardStreams() {}

bool IsAtTerminal() { return isatty(STDERR_FILENO) != 0; }

std::optional<std::size_t> TerminalWidth() {
  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return std::nullopt;
  return size.ws_col;
}

std::string QuoteForShell(std::string_view text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? R"('\'')" : std::string(1, c);
  return word + '\'';
}

}  // namespace throng::client::os
