#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "server/tables/csv_table.h"

namespace throng::formats {

// Reads a list of links as it was uploaded. The result has the columns "source" and "target", then
// those of `values` that the file has. It may have no rows. Throws Error with the place, which is
// an AdvisedError if another reading would do.
CsvTable ReadEdgeList(std::string bytes, const std::string& file_name,
                      const std::vector<ColumnSpec>& values, const v1::Reading& reading,
                      std::uint64_t most_bytes);

}  // namespace throng::formats
