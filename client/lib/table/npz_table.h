#pragma once

#include <memory>
#include <string>

#include "client/lib/table/table_writer.h"

namespace throng::client {

// NumPy's archive, with a flat array for each column under its name. The rows wait in a hidden
// file until the end, when the disk holds them twice for a moment.
std::unique_ptr<TableWriter> OpenNpzTable(const std::string& path);

}  // namespace throng::client
