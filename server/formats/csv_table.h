#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace throng::formats {

// A column that a CSV file may have.
struct ColumnSpec {
  // In lower case.
  std::string name;
  // Whether it holds unsigned integers rather than floats.
  bool integer = false;
};

// The numbers of a CSV file, and where each came from.
struct CsvTable {
  struct Column {
    ColumnSpec spec;
    // Its place in the file, counted from 0.
    std::size_t index = 0;
    // The bits of each row's integer or float.
    std::vector<std::uint32_t> values;
  };

  // Such as "birds.csv, line 7, column 2 (x)". Leaves out a column that the file does not have.
  std::string Locate(std::size_t row, std::string_view column_name = {}) const;

  std::string file_name;
  // Those that the file has, in its order.
  std::vector<Column> columns;
  // The line of each row.
  std::vector<std::size_t> lines;
  // One line for each column that was ignored.
  std::vector<std::string> warnings;
};

// Reads the wanted columns of a CSV file as people really save it; docs/cli.md lists the forms.
// The result has at least one column and one row. Throws Error with the line and column.
CsvTable ReadCsvTable(std::string bytes, const std::string& file_name,
                      const std::vector<ColumnSpec>& wanted);

}  // namespace throng::formats
