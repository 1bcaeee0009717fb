#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "client/lib/table/table_writer.h"

namespace throng::client {

// Appends one of a column's cells, with the fewest digits that read back exactly. A bool is 0 or 1.
void AppendCell(TableColumn::Type type, std::string_view cells, std::size_t row, std::string& text);

// A header, and a line of such cells for each row.
std::unique_ptr<TableWriter> OpenTextTable(const std::string& path, char delimiter);
// The same, compressed.
std::unique_ptr<TableWriter> OpenGzipTable(const std::string& path, char delimiter);

}  // namespace throng::client
