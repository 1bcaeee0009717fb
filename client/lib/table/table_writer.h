#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "client/lib/files/output.h"

namespace throng::client {

struct TableColumn {
  enum class Type { kBool, kInt32, kUint32, kUint64, kFloat, kDouble };

  std::string name;
  Type type = Type::kFloat;

  std::size_t cell_bytes() const {
    if (type == Type::kBool) return 1;
    return type == Type::kUint64 || type == Type::kDouble ? 8 : 4;
  }
  bool operator==(const TableColumn&) const = default;
};

// Some rows: for each column, its numbers as they lie in memory.
using TableRows = std::vector<std::string_view>;

// Throws std::runtime_error unless all columns have the same number.
std::size_t CountRows(const std::vector<TableColumn>& columns, const TableRows& rows);

// Writes a table of numbers as its rows arrive, in bounded memory. Equal rows give equal bytes,
// however they are divided among the calls. All methods throw std::runtime_error.
class TableWriter : public Output {
 public:
  // The first call fixes the columns.
  void Append(const std::vector<TableColumn>& columns, const TableRows& rows);
  // Notes that a partial file may end here. The last rows need it too.
  virtual void MarkWhole() = 0;

 protected:
  const std::vector<TableColumn>& columns() const { return columns_; }

 private:
  virtual void Begin() = 0;
  virtual void Add(const TableRows& rows, std::size_t count) = 0;

  std::vector<TableColumn> columns_;
};

}  // namespace throng::client
