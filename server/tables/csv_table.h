#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "server/tables/csv_number.h"
#include "throng/v1/model.pb.h"
#include "throng/v1/scene.pb.h"

namespace throng::formats {

// A column that a CSV file may have.
struct ColumnSpec {
  // FLOAT, UINT, INT or BOOL.
  v1::DataType scalar() const {
    if (!integer) return v1::DATA_TYPE_FLOAT;
    return integer_type == v1::DataType{} ? v1::DATA_TYPE_UINT : integer_type;
  }

  // In lower case.
  std::string name;
  // Whether it holds integers rather than floats.
  bool integer = false;
  // Whether it is one axis of the position.
  bool axis = false;
  // As in v1::Column.
  v1::DataType integer_type{};
};

// The numbers of a table of agents or links, and where each came from.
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
  // Adds a cell of the last of `lines` to a column. Throws Error with its place.
  void Append(Column& column, std::string_view cell, DecimalMark mark) const;

  std::string file_name;
  // Those that the file has, in its order.
  std::vector<Column> columns;
  // The line of each row. Empty if the file is a NumPy array.
  std::vector<std::size_t> lines;
  // What was ignored, converted or left to the model.
  std::vector<std::string> warnings;
};

// Reads the wanted columns at one moment. The result has at least one column and one row. Throws
// Error with the line and column, which is an AdvisedError if another reading would do.
CsvTable ReadCsvTable(std::string bytes, const std::string& file_name,
                      const std::vector<ColumnSpec>& wanted, const v1::Reading& reading = {});

}  // namespace throng::formats
