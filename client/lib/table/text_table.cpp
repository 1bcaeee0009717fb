#include "client/lib/table/text_table.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <iterator>

#include "client/lib/files/output_file.h"
#include "client/lib/table/gzip_file.h"

namespace throng::client {
namespace {

template <typename Number>
Number CellAt(std::string_view cells, std::size_t row) {
  Number value{};
  std::memcpy(&value, &cells[row * sizeof(Number)], sizeof(Number));
  return value;
}

template <typename Number>
void AppendDigits(Number value, std::string& text) {
  std::array<char, 32> digits{};
  text.append(digits.data(),
              std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
}

template <typename File>
class TextTable : public TableWriter {
 public:
  TextTable(const std::string& path, char delimiter) : file_(path), delimiter_(delimiter) {}

  void MarkWhole() override { file_.MarkWhole(); }
  void Commit() override { file_.Commit(); }
  std::string KeepPartial() override { return file_.KeepPartial(); }

 private:
  void Begin() override {
    std::string header;
    for (const TableColumn& column : columns()) header += column.name + delimiter_;
    header.back() = '\n';
    file_.Write(header);
  }

  void Add(const TableRows& rows, std::size_t count) override {
    std::string text;
    for (std::size_t row = 0; row < count; ++row) {
      for (std::size_t i = 0; i < rows.size(); ++i) {
        AppendCell(columns()[i].type, rows[i], row, text);
        text += delimiter_;
      }
      text.back() = '\n';
    }
    file_.Write(text);
  }

  File file_;
  char delimiter_;
};

}  // namespace

void AppendCell(TableColumn::Type type, std::string_view cells, std::size_t row,
                std::string& text) {
  switch (type) {
    case TableColumn::Type::kBool:
      return AppendDigits(CellAt<std::uint8_t>(cells, row), text);
    case TableColumn::Type::kInt32:
      return AppendDigits(CellAt<std::int32_t>(cells, row), text);
    case TableColumn::Type::kUint32:
      return AppendDigits(CellAt<std::uint32_t>(cells, row), text);
    case TableColumn::Type::kUint64:
      return AppendDigits(CellAt<std::uint64_t>(cells, row), text);
    case TableColumn::Type::kFloat:
      return AppendDigits(CellAt<float>(cells, row), text);
    case TableColumn::Type::kDouble:
      // Stats are often counts, and to_chars would write 100000 as 1e+05.
      fmt::format_to(std::back_inserter(text), "{}", CellAt<double>(cells, row));
  }
}

std::unique_ptr<TableWriter> OpenTextTable(const std::string& path, char delimiter) {
  return std::make_unique<TextTable<OutputFile>>(path, delimiter);
}

std::unique_ptr<TableWriter> OpenGzipTable(const std::string& path, char delimiter) {
  return std::make_unique<TextTable<GzipFile>>(path, delimiter);
}

}  // namespace throng::client
