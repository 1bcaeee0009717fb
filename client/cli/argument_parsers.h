#pragma once

// Strict parsers for single arguments. CLI11's own would take -1 for a huge count, 010 for eight
// and "nan" for a number. Each throws client::InputError, saying what would be valid.

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "client/cli/options.h"

namespace throng::cli {

// Text for the server: a name, key or value.
std::string ParseText(const std::string& text);
std::string ParsePath(const std::string& text);
// Where to save a simulation: any path that does not look like another kind of file.
std::string ParseSavePath(const std::string& text);
std::uint64_t ParseWhole(const std::string& text);
// A whole number from 1 that fits 32 bits.
std::uint32_t ParseCount(const std::string& text);
double ParseFinite(const std::string& text);
double ParsePositive(const std::string& text);
// WIDTHxHEIGHT.
Size ParseSize(const std::string& text);
std::uint32_t ParseShutter(const std::string& text);
std::uint32_t ParseBits(const std::string& text);
double ParseDpi(const std::string& text);
// X,Y or X,Y,Z.
std::vector<double> ParsePoint(const std::string& text);
// KEY=VALUE.
std::pair<std::string, std::string> ParseAssignment(const std::string& text);
// INPUT=FILE.
std::pair<std::string, std::string> ParseInput(const std::string& text);
// FIELD=HEADER, where the header may be empty.
std::pair<std::string, std::string> ParseColumn(const std::string& text);
std::string ParseMoment(const std::string& text);
// STAT OP VALUE, which is left for the server to read.
std::string ParseCondition(const std::string& text);
// One of the forms of client::Address.
std::string ParseAddress(const std::string& text);

}  // namespace throng::cli
