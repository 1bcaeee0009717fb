#pragma once

#include <fmt/format.h>

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

// The log on standard error, one line for each event. It wraps spdlog to keep that header out of
// every other file.
namespace throng::log {

enum class Level { kInfo, kWarning, kError };
enum class Format { kText, kJson };

// A fact that a program may want to select by: `name=value` in text, and a key in JSON.
struct Field {
  std::string_view name;
  std::string value;
};

void SetLeastLevel(Level level);
void SetFormat(Format format);
Format format();

void Write(Level level, std::string_view message, std::initializer_list<Field> fields = {});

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
