#pragma once

#include <fmt/core.h>

#include <string_view>
#include <utility>

// The log on standard error. It wraps spdlog to keep that header out of every other file.
namespace throng::log {

enum class Level { kInfo, kWarning, kError };

void SetLeastLevel(Level level);
void Write(Level level, std::string_view line);

template <typename... Args>
void Info(fmt::format_string<Args...> format, Args&&... args) {
  Write(Level::kInfo, fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
void Warning(fmt::format_string<Args...> format, Args&&... args) {
  Write(Level::kWarning, fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
void Error(fmt::format_string<Args...> format, Args&&... args) {
  Write(Level::kError, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace throng::log
