#pragma once

#include <memory>
#include <string>

#include "client/lib/table/table_writer.h"

namespace throng::client {

// A header and a line for each row, with the fewest digits that read back exactly.
std::unique_ptr<TableWriter> OpenTextTable(const std::string& path, char delimiter);
// The same, compressed.
std::unique_ptr<TableWriter> OpenGzipTable(const std::string& path, char delimiter);

}  // namespace throng::client
