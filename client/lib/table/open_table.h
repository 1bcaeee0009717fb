#pragma once

#include <memory>
#include <string>

#include "client/lib/table/table_writer.h"

namespace throng::client {

// In the format of the path's ending, or as CSV if that names none. Throws InputError if it names
// another format, or if the path cannot be written.
std::unique_ptr<TableWriter> OpenTable(const std::string& path);

}  // namespace throng::client
