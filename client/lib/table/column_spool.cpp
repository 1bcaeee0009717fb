#include "client/lib/table/column_spool.h"

#include <algorithm>
#include <filesystem>

namespace throng::client {
namespace {

constexpr std::size_t kGroupBytes = 1 << 20;

}  // namespace

ColumnSpool::ColumnSpool(const std::vector<TableColumn>& columns, OutputFile& file)
    : file_(file), reader_(file.draft(), std::ios::binary) {
  for (const TableColumn& column : columns) {
    columns_.push_back(
        {.cell_bytes = column.cell_bytes(), .bytes_before = row_bytes_, .cells = {}});
    row_bytes_ += column.cell_bytes();
  }
  group_rows_ = 1 + kGroupBytes / row_bytes_;
}

void ColumnSpool::Add(const TableRows& rows, std::size_t count) {
  for (std::size_t done = 0; done < count;) {
    const std::size_t room = group_rows_ - rows_ % group_rows_;
    const std::size_t taken = std::min(room, count - done);
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const std::size_t cell_bytes = columns_[i].cell_bytes;
      columns_[i].cells += rows[i].substr(done * cell_bytes, taken * cell_bytes);
    }
    done += taken;
    rows_ += taken;
    if (taken < room) return;
    for (const Column& column : columns_) file_.Write(column.cells);
    file_.Flush();
    for (Column& column : columns_) column.cells.clear();
    ++groups_on_disk_;
  }
}

std::size_t ColumnSpool::Read(std::size_t column, std::uint64_t offset, std::span<char> into) {
  const auto& [cell_bytes, bytes_before, cells] = columns_[column];
  const std::size_t stretch = group_rows_ * cell_bytes;
  const std::uint64_t group = offset / stretch;
  const std::size_t within = offset % stretch;
  const std::size_t size = std::min(into.size(), stretch - within);
  if (group == groups_on_disk_) return cells.copy(into.data(), size, within);
  const std::uint64_t start = group_rows_ * (group * row_bytes_ + bytes_before);
  reader_.seekg(static_cast<std::streamoff>(start + within));
  return reader_.read(into.data(), static_cast<std::streamsize>(size)) ? size : 0;
}

void ColumnSpool::KeepOnly(std::uint64_t rows) {
  rows_ = rows;
  const std::uint64_t groups = std::min(groups_on_disk_, (rows + group_rows_ - 1) / group_rows_);
  std::filesystem::resize_file(file_.draft(), groups * group_rows_ * row_bytes_);
}

}  // namespace throng::client
