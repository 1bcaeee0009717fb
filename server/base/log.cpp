#include "server/base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <nlohmann/json.hpp>

#include "server/base/printable.h"

namespace throng::log {
namespace {

constexpr const char* kTextPattern = "%Y-%m-%dT%H:%M:%S.%eZ %^%l%$ %v";
constexpr const char* kJsonPattern = R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v})";

std::atomic<Format> current_format = Format::kText;

spdlog::logger& Logger() {
  static spdlog::logger logger = [] {
    spdlog::logger made("throng", std::make_shared<spdlog::sinks::stderr_color_sink_mt>());
    made.set_pattern(kTextPattern, spdlog::pattern_time_type::utc);
    return made;
  }();
  return logger;
}

spdlog::level::level_enum ToSpdlog(Level level) {
  if (level == Level::kInfo) return spdlog::level::info;
  return level == Level::kWarning ? spdlog::level::warn : spdlog::level::err;
}

std::string JsonString(std::string_view text) { return nlohmann::json(Printable(text)).dump(); }

// Messages hold users' text, which must not forge a line or steer a terminal.
std::string AsText(std::string_view message, std::initializer_list<Field> fields) {
  std::string line = Printable(message);
  for (const auto& [name, value] : fields) {
    const bool bare = !value.empty() && std::ranges::all_of(value, [](unsigned char c) {
      return std::isgraph(c) != 0 && c != '"' && c != '=';
    });
    line += fmt::format(" {}={}", name, bare ? value : JsonString(value));
  }
  return line;
}

std::string AsJsonMembers(std::string_view message, std::initializer_list<Field> fields) {
  std::string members = R"("message":)" + JsonString(message);
  for (const auto& [name, value] : fields) {
    members += fmt::format(",{}:{}", JsonString(name), JsonString(value));
  }
  return members;
}

}  // namespace

void SetLeastLevel(Level level) { Logger().set_level(ToSpdlog(level)); }

void SetFormat(Format format) {
  current_format = format;
  Logger().set_pattern(format == Format::kJson ? kJsonPattern : kTextPattern,
                       spdlog::pattern_time_type::utc);
}

Format format() { return current_format; }

void Write(Level level, std::string_view message, std::initializer_list<Field> fields) {
  const std::string line =
      format() == Format::kJson ? AsJsonMembers(message, fields) : AsText(message, fields);
  Logger().log(ToSpdlog(level), spdlog::string_view_t(line.data(), line.size()));
}

}  // namespace throng::log
