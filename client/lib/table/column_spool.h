#pragma once

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <span>
#include <string>
#include <vector>

#include "client/lib/files/output_file.h"
#include "client/lib/table/table_writer.h"

namespace throng::client {

// Takes a table row by row, and gives it back column by column. Rows gather in memory, and go to a
// file in groups of equal size, in each of which one column follows another.
class ColumnSpool {
 public:
  // It fills the draft of `file`, which must outlive it.
  ColumnSpool(const std::vector<TableColumn>& columns, OutputFile& file);

  std::uint64_t rows() const { return rows_; }

  // If the disk is full it throws std::runtime_error, and earlier rows can still be read.
  void Add(const TableRows& rows, std::size_t count);
  // Copies some of a column's bytes from an offset on, and returns how many. 0 is a failure.
  std::size_t Read(std::size_t column, std::uint64_t offset, std::span<char> into);
  // Frees the disk of later rows. Nothing can be added afterwards.
  void KeepOnly(std::uint64_t rows);

 private:
  struct Column {
    std::size_t cell_bytes;
    // The size of a row's cells before this one.
    std::size_t bytes_before;
    // Of the group in memory.
    std::string cells;
  };

  OutputFile& file_;
  std::ifstream reader_;
  std::vector<Column> columns_;
  std::size_t row_bytes_ = 0;
  std::size_t group_rows_ = 0;
  std::uint64_t groups_on_disk_ = 0;
  std::uint64_t rows_ = 0;
};

}  // namespace throng::client
