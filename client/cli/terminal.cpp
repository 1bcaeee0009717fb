#include "client/cli/terminal.h"

#include <fmt/format.h>

#include <cstdio>

#include "client/lib/os/terminal.h"

namespace throng::cli {

void Remark(const std::string& line) {
  if (!client::os::IsAtTerminal()) return;
  std::fputs(fmt::format("{}throng: {}\n", kEraseLine, line).c_str(), stderr);
}

}  // namespace throng::cli
