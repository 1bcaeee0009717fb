// The part of Process that is the same on every system.
#include <optional>
#include <string>

#include "client/lib/os/process.h"

namespace throng::client::os {

std::optional<std::string> Process::ReadLine() const {
  std::string line;
  while (const std::optional<char> next = ReadCharacter()) {
    if (next == '\n') return line;
    if (next != '\r') line += *next;
  }
  return line.empty() ? std::nullopt : std::optional(line);
}

std::string Process::ReadFirstLine() const {
  std::string first;
  while (const auto line = ReadLine()) {
    if (first.empty()) first = *line;
  }
  return first;
}

}  // namespace throng::client::os
