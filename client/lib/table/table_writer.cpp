#include "client/lib/table/table_writer.h"

#include <bit>
#include <stdexcept>

namespace throng::client {

static_assert(std::endian::native == std::endian::little, "columns are copied as they lie");

std::size_t CountRows(const std::vector<TableColumn>& columns, const TableRows& rows) {
  const std::size_t count = rows.at(0).size() / columns.at(0).cell_bytes();
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (rows.at(i).size() != count * columns[i].cell_bytes()) {
      throw std::runtime_error("the server sent columns of different lengths");
    }
  }
  return count;
}

void TableWriter::Append(const std::vector<TableColumn>& columns, const TableRows& rows) {
  if (columns_.empty()) {
    columns_ = columns;
    Begin();
  }
  if (columns != columns_) throw std::runtime_error("the columns changed during the run");
  Add(rows, CountRows(columns, rows));
}

}  // namespace throng::client
