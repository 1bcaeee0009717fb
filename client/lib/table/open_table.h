#pragma once

#include <memory>
#include <string>

#include "client/lib/table/table_writer.h"

namespace throng::client {

// Throws InputError if the path's ending names a format in which no table is written.
void CheckTableFormat(const std::string& path);

// In the format of the path's ending, or as CSV if that names none. Throws InputError as above, or
// if the path cannot be written.
std::unique_ptr<TableWriter> OpenTable(const std::string& path);

}  // namespace throng::client
