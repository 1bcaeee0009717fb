#pragma once

// Output for people.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace throng::cli {

using Row = std::vector<std::string>;

// The text on one line, with '?' for each character that could steer a terminal.
std::string Printable(std::string_view text);
// Text that can neither end a table's cell, nor become a link or HTML.
std::string EscapeMarkdown(std::string_view text);

// Lines with their columns aligned.
std::string FormatColumns(const std::vector<Row>& rows, std::string_view indent = "");
// The first row is the header.
std::string FormatMarkdownTable(const std::vector<Row>& rows);
// To the precision of a 32-bit float, but whole numbers in full.
std::string FormatNumber(double number);
std::string FormatBytes(std::uint64_t bytes);

// Writes to standard output at once. Throws std::runtime_error if that fails.
void Print(std::string_view text);
// Writes one line to standard error, where it cannot spoil a result.
void Notify(std::string_view line);
void Warn(const std::string& line);

}  // namespace throng::cli
