#include "client/cli/text_output.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <system_error>

namespace throng::cli {
namespace {

// Counts UTF-8 characters rather than bytes.
std::size_t Width(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
}

// The bytes of the control character or change of direction that the text starts with, or 0.
std::size_t ControlLength(std::string_view text) {
  const auto within = [&](std::string_view first, std::string_view last) {
    const std::string_view start = text.substr(0, first.size());
    return start.size() == first.size() && first <= start && start <= last;
  };
  if (within({"\0", 1}, "\x1F") || text.starts_with('\x7F')) return 1;
  if (within("\xC2\x80", "\xC2\x9F")) return 2;
  return within("\xE2\x80\xA8", "\xE2\x80\xAE") || within("\xE2\x81\xA6", "\xE2\x81\xA9") ? 3 : 0;
}

std::string FormatMarkdownRow(const Row& row) {
  std::string line = "|";
  for (const std::string& cell : row) line += fmt::format(" {} |", EscapeMarkdown(cell));
  return line + '\n';
}

}  // namespace

std::string Printable(std::string_view text) {
  std::string printable;
  while (!text.empty()) {
    const std::size_t control = ControlLength(text);
    const bool blank = text[0] >= '\t' && text[0] <= '\r';
    printable += control == 0 ? text[0] : blank ? ' ' : '?';
    text.remove_prefix(std::max<std::size_t>(control, 1));
  }
  return printable;
}

std::string EscapeMarkdown(std::string_view text) {
  std::string escaped;
  for (const char c : Printable(text)) {
    if (std::string_view("\\|<[").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string FormatColumns(const std::vector<Row>& rows, std::string_view indent) {
  constexpr std::size_t kGap = 2;
  std::vector<std::size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], Width(row[i]));
  }
  std::string text;
  for (const Row& row : rows) {
    std::string line(indent);
    for (std::size_t i = 0; i < row.size(); ++i) {
      line.append(row[i]).append(widths[i] - Width(row[i]) + kGap, ' ');
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + '\n';
  }
  return text;
}

std::string FormatMarkdownTable(const std::vector<Row>& rows) {
  const Row& header = rows.front();
  std::string text = FormatMarkdownRow(header) + FormatMarkdownRow(Row(header.size(), "---"));
  for (std::size_t i = 1; i < rows.size(); ++i) text += FormatMarkdownRow(rows[i]);
  return text;
}

std::string FormatNumber(double number) {
  if (std::isnan(number)) return "nan";
  return number == std::floor(number) ? fmt::format("{}", number) : fmt::format("{:.7g}", number);
}

std::string FormatBytes(std::uint64_t bytes) {
  const auto amount = static_cast<double>(bytes);
  if (amount >= 1e9) return fmt::format("{:.1f} GB", amount / 1e9);
  if (amount >= 1e6) return fmt::format("{:.1f} MB", amount / 1e6);
  return fmt::format("{:.1f} kB", amount / 1e3);
}

void Print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

void Notify(std::string_view line) { fmt::print(stderr, "throng: {}\n", Printable(line)); }

void Warn(const std::string& line) { Notify("warning: " + line); }

}  // namespace throng::cli
